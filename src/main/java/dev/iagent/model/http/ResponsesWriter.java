package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Json;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Writes a Responses request. Nothing is stored at the provider, so each holds the whole past. */
record ResponsesWriter(Route route, ArrayNode items) implements RequestWriter {
  @Override
  public ObjectNode begin(Request request) {
    ObjectNode body = route.newBody("max_output_tokens").put("store", false);
    body.putArray("include").add("reasoning.encrypted_content");
    if (route.thinking().equals("off")) {
      body.putObject("reasoning").put("effort", "none");
    } else if (!route.thinking().isEmpty()) {
      String effort = route.effort().orElse("medium");
      body.putObject("reasoning").put("effort", effort).put("summary", "auto");
    }
    if (!request.system().isBlank()) {
      body.put("instructions", request.system());
    }
    for (ToolSpec tool : request.tools()) {
      ObjectNode declared = body.withArrayProperty("tools").addObject().put("type", "function");
      RequestWriter.declare(tool, "parameters", declared.put("strict", false));
    }
    request.options().forEach((name, value) -> setOption(body, name, value));
    return body;
  }

  /** Code names its options as Chat Completions does. */
  private static void setOption(ObjectNode body, String name, JsonNode value) {
    switch (name) {
      case "top_p", "parallel_tool_calls" -> body.set(name, value);
      case "stop" -> {} // It has none, and the reply is cut afterwards.
      case "tool_choice" -> {
        ObjectNode function = Json.object().put("type", "function");
        body.set(name, value.isObject() ? function.set("name", value.at("/function/name")) : value);
      }
      default -> throw Protocol.RESPONSES.hasNo(name);
    }
  }

  @Override
  public ReplyDraft.Reader reader(ReplyDraft draft) {
    return new ResponsesReader(draft);
  }

  @Override
  public void addInput(Dialogue.Input input) {
    for (Dialogue.CallResult outcome : input.results()) {
      ObjectNode item = items.addObject().put("type", "function_call_output");
      item.put("call_id", outcome.callId()).put("output", outcome.markedText());
      if (!outcome.result().images().isEmpty()) {
        var parts = new ArrayList<Part>(List.of(new Part.Text(outcome.markedText())));
        parts.addAll(outcome.result().images());
        item.set("output", content(parts));
      }
    }
    if (!input.parts().isEmpty()) {
      items.addObject().put("role", "user").set("content", content(input.parts()));
    }
  }

  @Override
  public void addOutput(Dialogue.Output output) {
    boolean textIsInRaw =
        output.raw().valueStream().anyMatch(item -> item.path("type").asText().equals("message"));
    if (!textIsInRaw && !output.text().isBlank()) {
      items.addObject().put("role", "assistant").put("content", output.text());
    }
    Iterator<Dialogue.Call> calls = output.calls().iterator();
    for (JsonNode item : output.raw()) {
      if (!item.path("type").asText().equals("function_call")) {
        items.add(item);
      } else if (calls.hasNext()) {
        addCall(item.deepCopy(), calls.next());
      }
    }
    calls.forEachRemaining(call -> addCall(Json.object().put("type", "function_call"), call));
  }

  private void addCall(ObjectNode item, Dialogue.Call call) {
    items.add(
        item.put("call_id", call.id()).put("name", call.name()).put("arguments", call.arguments()));
  }

  private static ArrayNode content(List<Part> parts) {
    ArrayNode content = Json.array();
    for (Part part : parts) {
      if (part instanceof Part.Text text) {
        content.addObject().put("type", "input_text").put("text", text.text());
      } else if (part instanceof Part.Image image) {
        ObjectNode block = content.addObject().put("type", "input_image");
        block.put("image_url", Dialogue.dataUrl(image)).put("detail", "auto");
      }
    }
    return content;
  }
}
