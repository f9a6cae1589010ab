package dev.iagent.conversation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import java.util.List;
import java.util.function.Function;

/** Messages as the conversation log stores them. */
final class MessageJson {
  private MessageJson() {}

  static ObjectNode write(Message message) {
    ObjectNode json = Json.object();
    if (message instanceof Message.User user) {
      json.put("role", "user").put("prompt", user.prompt());
      user.attachments().forEach(part -> json.withArrayProperty("attachments").add(write(part)));
    } else if (message instanceof Message.Assistant reply) {
      json.put("role", "assistant").put("text", reply.text()).put("thinking", reply.thinking());
      reply.calls().forEach(call -> json.withArrayProperty("calls").add(write(call)));
      if (reply.raw() != null) {
        json.putObject("raw").put("source", reply.raw().source()).set("turn", reply.raw().turn());
      }
    } else if (message instanceof Message.Result answered) {
      ToolResult result = answered.result();
      json.put("role", "tool").put("call", answered.call().id()).put("ok", result.ok());
      json.put("summary", result.summary().english()).put("text", result.text());
      result.images().forEach(image -> json.withArrayProperty("images").add(write(image)));
    }
    return json;
  }

  private static ObjectNode write(Part part) {
    return part instanceof Part.Image image
        ? Json.object().put("media_type", image.mediaType()).put("base64", image.base64())
        : Json.object().put("text", ((Part.Text) part).text());
  }

  private static ObjectNode write(ToolCall call) {
    return Json.object()
        .put("id", call.id())
        .put("name", call.name())
        .put("arguments", call.arguments());
  }

  /** Reads a message of {@code turn}, where a result finds its call. */
  static Message read(JsonNode json, Turn turn) {
    return switch (json.path("role").asText()) {
      case "user" ->
          new Message.User(
              json.path("prompt").asText(), each(json, "attachments", MessageJson::part));
      case "assistant" ->
          new Message.Assistant(
              json.path("text").asText(),
              json.path("thinking").asText(),
              each(json, "calls", MessageJson::call),
              json.has("raw") ? raw(json.path("raw")) : null);
      case "tool" ->
          new Message.Result(
              openCall(turn, json.path("call").asText()),
              new ToolResult(
                  json.path("ok").asBoolean(),
                  Text.verbatim(json.path("summary").asText()),
                  json.path("text").asText(),
                  each(json, "images", MessageJson::image)));
      default -> throw new IagentException("Its message has no known role.", "");
    };
  }

  private static ToolCall openCall(Turn turn, String id) {
    return turn.missingResults().stream()
        .map(Message.Result::call)
        .filter(call -> call.id().equals(id))
        .findFirst()
        .orElseThrow(() -> new IagentException("It is the result of no call.", ""));
  }

  private static Part part(JsonNode json) {
    return json.has("text") ? new Part.Text(json.path("text").asText()) : image(json);
  }

  private static Part.Image image(JsonNode json) {
    return new Part.Image(json.path("media_type").asText(), json.path("base64").asText());
  }

  private static ToolCall call(JsonNode json) {
    return new ToolCall(
        json.path("id").asText(), json.path("name").asText(), json.path("arguments").asText());
  }

  private static Message.Raw raw(JsonNode json) {
    return new Message.Raw(json.path("source").asText(), json.path("turn"));
  }

  private static <T> List<T> each(JsonNode json, String field, Function<JsonNode, T> reader) {
    return json.path(field).valueStream().map(reader).toList();
  }
}
