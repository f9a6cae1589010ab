package dev.iagent.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.ProviderError;
import dev.iagent.agent.Reply;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.Usage;
import dev.iagent.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Anthropic's Messages. */
final class MessagesDialect extends Dialect {
  // The provider's own is kept by the gateway.
  private static final String SIGNATURE = "iagent";
  private static final Map<Integer, String> ERRORS =
      Map.of(
          401,
          "authentication_error",
          402,
          "billing_error",
          403,
          "permission_error",
          404,
          "not_found_error",
          413,
          "request_too_large",
          429,
          "rate_limit_error",
          529,
          "overloaded_error");

  private boolean wantsThinking;
  private int blocks;
  private String openBlock = "";

  @Override
  void read(RequestDraft request) {

    if (!request.field("system").isMissingNode()) {
      request.add("system", parts(request, request.field("system")));
    }
    request.readMessages(
        "messages", request.list("messages"), message -> readMessage(message, request));
    for (JsonNode tool : request.list("tools")) {
      // One with no schema is run by Anthropic itself.
      request.addTool(tool, tool.has("input_schema") ? tool : Json.object(), "input_schema");
    }
    JsonNode choice = request.field("tool_choice");
    request.chooseTools(
        MessagesBlocks.readChoice(choice), !choice.path("disable_parallel_tool_use").asBoolean());
    request.stopAt(request.list("stop_sequences"));
    wantsThinking = !request.field("thinking").path("type").asText("disabled").equals("disabled");
    JsonNode output = request.field("output_config");
    request.limit(List.of("max_tokens"), output.path("effort").asText(wantsThinking ? "on" : null));
    JsonNode format = output.has("format") ? output.path("format") : request.field("output_format");
    request.schema = format.path("schema") instanceof ObjectNode schema ? schema : null;
  }

  @Override
  JsonNode whole(Reply reply) {
    ObjectNode message = message(reply.model(), reply.usage()).setAll(stop(reply));
    ArrayNode content = message.withArrayProperty("content");
    Message.Assistant said = reply.message();
    if (wantsThinking && !said.thinking().isEmpty()) {
      content.add(textBlock("thinking", said.thinking()));
    }
    if (!said.text().isEmpty() || said.calls().isEmpty()) {
      content.add(textBlock("text", said.text()));
    }
    said.calls().forEach(call -> content.add(MessagesBlocks.write(call)));
    return message;
  }

  @Override
  String piece(String text, boolean isThinking) {
    String type = isThinking ? "thinking" : "text";
    if (isThinking && !wantsThinking) {
      return "";
    }
    return (openBlock.equals(type) ? "" : open(textBlock(type, "")))
        + delta(type + "_delta", type, text);
  }

  @Override
  String end(Reply reply) {
    var events =
        new StringBuilder(blocks == 0 && reply.message().calls().isEmpty() ? piece("", false) : "");
    for (ToolCall call : reply.message().calls()) {
      ObjectNode block = MessagesBlocks.write(call);
      String input = block.replace("input", Json.object()).toString();
      events.append(open(block)).append(delta("input_json_delta", "partial_json", input));
    }
    ObjectNode last = Json.object().set("usage", usage(reply.usage()));
    last.set("delta", stop(reply));
    return events + close() + typed("message_delta", last) + typed("message_stop", Json.object());
  }

  @Override
  JsonNode error(int status, String code, String message) {
    String type =
        ERRORS.getOrDefault(status, status >= 500 ? "api_error" : "invalid_request_error");
    // This API has no codes, and its clients know an overflow by these words.
    String known = code.equals(ProviderError.OVERFLOW) ? "prompt is too long: " : "";
    ObjectNode error = Json.object().put("type", type).put("message", known + message);
    return Json.object()
        .put("type", "error")
        .set("error", code.isEmpty() ? error : error.put("code", code));
  }

  /** Results become messages of their own, ahead of the rest. */
  private static void readMessage(JsonNode message, RequestDraft request) {
    JsonNode content = message.path("content");
    ArrayNode rest = Json.array();
    List<ToolCall> calls = new ArrayList<>();
    for (JsonNode block : content.isArray() ? content : List.<JsonNode>of()) {
      switch (block.path("type").asText()) {
        case "thinking", "redacted_thinking" -> {}
        case "tool_use" -> calls.add(MessagesBlocks.readCall(block));
        case "tool_result" ->
            request.addResult(
                block.path("tool_use_id").asText(),
                block.path("is_error").asBoolean(),
                parts(request, block.path("content")));
        default -> rest.add(block);
      }
    }
    List<Part> parts = parts(request, content.isArray() ? rest : content);
    String role = message.path("role").asText("");
    if (parts.isEmpty() && calls.isEmpty()) {
      return;
    }
    if (role.equals("assistant")) {
      request.addReply(new Message.Assistant(Parts.text(parts, "\n"), "", calls, null));
    } else {
      request.add(role, parts);
    }
  }

  private static List<Part> parts(RequestDraft request, JsonNode content) {
    return request.parts(content, MessagesBlocks::readPart);
  }

  private ObjectNode message(String by, Usage usage) {
    ObjectNode message =
        Json.object().put("id", "msg_" + id).put("type", "message").put("role", "assistant");
    message.put("model", by).putNull("stop_reason").putNull("stop_sequence").putArray("content");
    return message.set("usage", usage(usage));
  }

  private String open(ObjectNode block) {
    String before =
        blocks == 0
            ? typed("message_start", Json.object().set("message", message(model, Usage.NONE)))
            : close();
    blocks++;
    openBlock = block.path("type").asText();
    return before + typed("content_block_start", ofBlock().set("content_block", block));
  }

  private String delta(String type, String field, String text) {
    ObjectNode delta = Json.object().put("type", type).put(field, text);
    return typed("content_block_delta", ofBlock().set("delta", delta));
  }

  private String close() {
    return typed("content_block_stop", ofBlock());
  }

  private ObjectNode ofBlock() {
    return Json.object().put("index", blocks - 1);
  }

  private static ObjectNode textBlock(String type, String text) {
    ObjectNode block = Json.object().put("type", type).put(type, text);
    return type.equals("thinking") ? block.put("signature", SIGNATURE) : block;
  }

  private static ObjectNode stop(Reply reply) {
    boolean calls = !reply.message().calls().isEmpty();
    String stopText = calls ? null : reply.stopText();
    String reason =
        reply.cutShort()
            ? "max_tokens"
            : calls ? "tool_use" : stopText == null ? "end_turn" : "stop_sequence";
    return Json.object().put("stop_reason", reason).put("stop_sequence", stopText);
  }

  private static JsonNode usage(Usage usage) {
    return Json.object()
        .put("input_tokens", usage.input() - usage.cachedInput())
        .put("cache_read_input_tokens", usage.cachedInput())
        .put("cache_creation_input_tokens", 0)
        .put("output_tokens", usage.output());
  }
}
