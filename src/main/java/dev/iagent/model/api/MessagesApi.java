package dev.iagent.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.Usage;
import dev.iagent.util.Json;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Anthropic's Messages. */
final class MessagesApi implements Api {
  // The provider's own is kept by the gateway.
  private static final String SIGNATURE = "iagent";
  private static final Map<Integer, String> ERRORS =
      Map.of(401, "authentication_error", 404, "not_found_error", 413, "request_too_large");

  private final String id = "msg_" + UUID.randomUUID();
  private String model = "";
  private boolean wantsThinking;
  private int blocks;
  private String openBlock = "";

  @Override
  public ObjectNode asChat(ObjectNode body) {
    model = body.path("model").asText();
    ObjectNode chat =
        body.deepCopy()
            .remove(
                List.of("system", "stop_sequences", "tool_choice", "thinking", "output_config"));
    ArrayNode messages = chat.putArray("messages");
    if (body.hasNonNull("system")) {
      messages.addObject().put("role", "system").set("content", body.path("system"));
    }
    ChatMessages.listIn(body, "messages").forEach(message -> addMessage(message, messages));
    chat.putArray("tools")
        .addAll(ChatMessages.listIn(body, "tools").stream().map(MessagesApi::tool).toList());
    chat.set("stop", body.get("stop_sequences"));
    JsonNode choice = body.path("tool_choice");
    chat.put("parallel_tool_calls", !choice.path("disable_parallel_tool_use").asBoolean());
    chat.set(
        "tool_choice",
        choice.has("name")
            ? function(Json.object().set("name", choice.path("name")))
            : TextNode.valueOf(choice.path("type").asText("auto").replace("any", "required")));
    wantsThinking = !body.at("/thinking/type").asText("disabled").equals("disabled");
    chat.put(
        "reasoning_effort", body.at("/output_config/effort").asText(wantsThinking ? "on" : null));
    if (body.at("/output_config/format/schema") instanceof ObjectNode schema) {
      chat.putObject("response_format")
          .put("type", "json_schema")
          .putObject("json_schema")
          .set("schema", schema);
    }
    return chat;
  }

  @Override
  public JsonNode whole(Reply reply) {
    ObjectNode message = message(reply.model(), reply.usage()).put("stop_reason", reason(reply));
    ArrayNode content = message.withArrayProperty("content");
    Message.Assistant said = reply.message();
    if (wantsThinking && !said.thinking().isEmpty()) {
      content.add(textBlock("thinking", said.thinking()));
    }
    if (!said.text().isEmpty() || said.calls().isEmpty()) {
      content.add(textBlock("text", said.text()));
    }
    said.calls().forEach(call -> content.add(toolUse(call).set("input", input(call))));
    return message;
  }

  @Override
  public String piece(String text, boolean isThinking) {
    String type = isThinking ? "thinking" : "text";
    if (isThinking && !wantsThinking) {
      return "";
    }
    return (openBlock.equals(type) ? "" : open(textBlock(type, "")))
        + delta(type + "_delta", type, text);
  }

  @Override
  public String end(Reply reply) {
    var events =
        new StringBuilder(blocks == 0 && reply.message().calls().isEmpty() ? piece("", false) : "");
    for (ToolCall call : reply.message().calls()) {
      events
          .append(open(toolUse(call).set("input", Json.object())))
          .append(delta("input_json_delta", "partial_json", input(call).toString()));
    }
    ObjectNode last = Json.object().set("usage", usage(reply.usage()));
    last.putObject("delta").put("stop_reason", reason(reply)).putNull("stop_sequence");
    return events + close() + event("message_delta", last) + event("message_stop", Json.object());
  }

  @Override
  public JsonNode error(int status, String message) {
    return Json.object()
        .put("type", "error")
        .set(
            "error",
            Json.object()
                .put("type", ERRORS.getOrDefault(status, "invalid_request_error"))
                .put("message", message));
  }

  /** Results become messages of their own, ahead of the rest. */
  private static void addMessage(JsonNode message, ArrayNode messages) {
    if (!message.path("content").isArray()) {
      messages.add(message);
      return;
    }
    ObjectNode rest = Json.object().put("role", message.path("role").asText());
    for (JsonNode block : message.path("content")) {
      switch (block.path("type").asText()) {
        case "thinking", "redacted_thinking" -> {}
        case "tool_use" ->
            rest.withArrayProperty("tool_calls")
                .add(
                    function(
                            Json.object()
                                .put("name", block.path("name").asText())
                                .set("arguments", block.path("input")))
                        .put("id", block.path("id").asText()));
        case "tool_result" -> {
          JsonNode content = block.path("content");
          messages
              .addObject()
              .put("role", "tool")
              .put("tool_call_id", block.path("tool_use_id").asText())
              .put("is_error", block.path("is_error").asBoolean())
              .set(
                  "content",
                  content.isArray()
                      ? Json.array().addAll(content.valueStream().map(MessagesApi::part).toList())
                      : content);
        }
        default -> rest.withArrayProperty("content").add(part(block));
      }
    }
    if (rest.size() > 1) {
      messages.add(rest);
    }
  }

  private static JsonNode part(JsonNode block) {
    JsonNode source = block.path("source");
    return source.has("data")
        ? Json.object()
            .put("type", block.path("type").asText())
            .put(
                "image_url",
                "data:"
                    + source.path("media_type").asText()
                    + ";base64,"
                    + source.path("data").asText())
        : block;
  }

  private static JsonNode tool(JsonNode tool) {
    return tool.has("input_schema")
        ? function(tool.<ObjectNode>deepCopy().set("parameters", tool.path("input_schema")))
        : tool;
  }

  private static ObjectNode function(JsonNode function) {
    return Json.object().put("type", "function").set("function", function);
  }

  private ObjectNode message(String by, Usage usage) {
    ObjectNode message =
        Json.object()
            .put("id", id)
            .put("type", "message")
            .put("role", "assistant")
            .put("model", by)
            .putNull("stop_reason")
            .putNull("stop_sequence");
    return message.<ObjectNode>set("content", Json.array()).set("usage", usage(usage));
  }

  private String open(ObjectNode block) {
    String before =
        blocks == 0
            ? event("message_start", Json.object().set("message", message(model, Usage.NONE)))
            : close();
    openBlock = block.path("type").asText();
    return before
        + event(
            "content_block_start",
            Json.object().put("index", blocks++).set("content_block", block));
  }

  private String delta(String type, String field, String text) {
    return event(
        "content_block_delta",
        Json.object()
            .put("index", blocks - 1)
            .set("delta", Json.object().put("type", type).put(field, text)));
  }

  private String close() {
    return event("content_block_stop", Json.object().put("index", blocks - 1));
  }

  private static String event(String type, ObjectNode data) {
    return Api.event(type, data.put("type", type));
  }

  private static ObjectNode textBlock(String type, String text) {
    ObjectNode block = Json.object().put("type", type).put(type, text);
    return type.equals("thinking") ? block.put("signature", SIGNATURE) : block;
  }

  private static ObjectNode toolUse(ToolCall call) {
    return Json.object().put("type", "tool_use").put("id", call.id()).put("name", call.name());
  }

  private static JsonNode input(ToolCall call) {
    return Json.parseObject(call.arguments()).orElseGet(Json::object);
  }

  private static String reason(Reply reply) {
    return reply.cutShort()
        ? "max_tokens"
        : reply.message().calls().isEmpty() ? "end_turn" : "tool_use";
  }

  private static JsonNode usage(Usage usage) {
    return Json.object()
        .put("input_tokens", usage.input() - usage.cachedInput())
        .put("cache_read_input_tokens", usage.cachedInput())
        .put("output_tokens", usage.output());
  }
}
