package dev.iagent.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Part;
import dev.iagent.agent.ToolCall;
import dev.iagent.util.Json;
import java.util.List;

/** The forms of OpenAI's Responses, in which messages, calls and results are all items. */
public final class ResponsesItems {
  private ResponsesItems() {}

  public static ObjectNode write(ToolCall call) {
    ObjectNode item = Json.object().put("type", "function_call").put("call_id", call.id());
    return item.put("name", call.name()).put("arguments", call.arguments());
  }

  public static ArrayNode write(List<Part> parts) {
    return Parts.write(
        parts,
        "input_text",
        image ->
            Json.object()
                .put("type", "input_image")
                .put("image_url", Parts.dataUrl(image))
                .put("detail", "auto"));
  }

  public static ToolCall readCall(JsonNode item) {
    return new ToolCall(
        item.path("call_id").asText(""),
        item.path("name").asText(""),
        item.path("arguments").asText(""));
  }

  /** A request's option tool_choice, as it is said here. */
  public static JsonNode writeChoice(JsonNode option) {
    return option.isObject()
        ? Json.object().put("type", "function").set("name", option.at("/function/name"))
        : option;
  }
}
