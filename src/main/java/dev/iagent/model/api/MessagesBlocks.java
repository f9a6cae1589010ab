package dev.iagent.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.Part;
import dev.iagent.agent.ToolCall;
import dev.iagent.util.Json;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The forms of Anthropic's Messages, in which all content is a list of blocks. */
public final class MessagesBlocks {
  private MessagesBlocks() {}

  public static ArrayNode write(List<Part> parts) {
    return Parts.write(parts, "text", MessagesBlocks::write);
  }

  public static ObjectNode write(ToolCall call) {
    ObjectNode block =
        Json.object().put("type", "tool_use").put("id", call.id()).put("name", call.name());
    return block.set("input", Json.parseObject(call.arguments()).orElseGet(Json::object));
  }

  private static ObjectNode write(Part.Image image) {
    ObjectNode source = Json.object().put("type", "base64").put("media_type", image.mediaType());
    return Json.object().put("type", "image").set("source", source.put("data", image.base64()));
  }

  /** A document of plain text, or else an image, with no media type if it is not one. */
  static Part readPart(JsonNode block) {
    JsonNode source = block.path("source");
    if (source.path("type").asText().equals("text")) {
      return new Part.Text(
          Stream.of(block.path("title"), block.path("context"), source.path("data"))
              .filter(JsonNode::isTextual)
              .map(JsonNode::asText)
              .collect(Collectors.joining("\n\n")));
    }
    return new Part.Image(source.path("media_type").asText(), source.path("data").asText());
  }

  public static ToolCall readCall(JsonNode block) {
    JsonNode input = block.path("input");
    return new ToolCall(
        block.path("id").asText(""),
        block.path("name").asText(""),
        input.isContainerNode() ? input.toString() : input.asText("{}"));
  }

  /** A request's option tool_choice, as the fields that say the same here. */
  public static ObjectNode writeChoice(JsonNode option) {
    return option.isObject()
        ? Json.object().put("type", "tool").set("name", option.at("/function/name"))
        : Json.object().put("type", option.asText().replace("required", "any"));
  }

  static JsonNode readChoice(JsonNode choice) {

    return choice.has("name")
        ? ChatMessages.choiceOf(choice.path("name").asText())
        : TextNode.valueOf(choice.path("type").asText("auto").replace("any", "required"));
  }
}
