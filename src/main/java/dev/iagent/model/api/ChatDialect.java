package dev.iagent.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Reply;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.Usage;
import dev.iagent.util.Json;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** OpenAI's Chat Completions. */
final class ChatDialect extends Dialect {
  private final long created = Instant.now().getEpochSecond();
  private boolean wantsUsage;
  private boolean begun;

  @Override
  void read(RequestDraft request) {

    wantsUsage = request.field("stream_options").path("include_usage").asBoolean();
    request.readMessages(
        "messages", request.list("messages"), message -> readMessage(message, request));
    request
        .list("tools")
        .forEach(tool -> request.addTool(tool, tool.path("function"), "parameters"));
    request.chooseTools(
        request.field("tool_choice"), request.field("parallel_tool_calls").asBoolean(true));
    JsonNode stop = request.field("stop");
    request.stopAt(stop.isTextual() ? List.of(stop) : request.list("stop"));
    request.limit(List.of("max_completion_tokens", "max_tokens"), effort(request));
    JsonNode format = request.field("response_format");
    request.holdTo(format, format.at("/json_schema/schema"));
  }

  @Override
  JsonNode whole(Reply reply) {
    ObjectNode whole = head("chat.completion").put("model", reply.model());
    whole
        .putArray("choices")
        .addObject()
        .put("index", 0)
        .put("finish_reason", reason(reply))
        .set("message", ChatMessages.write(reply.message()).without(ChatMessages.PROVIDER_DATA));
    return whole.set("usage", usage(reply.usage()));
  }

  @Override
  String piece(String text, boolean isThinking) {
    return chunk(Json.object().put(isThinking ? "reasoning_content" : "content", text), null);
  }

  @Override
  String end(Reply reply) {
    var events = new StringBuilder();
    List<ToolCall> calls = reply.message().calls();
    for (int i = 0; i < calls.size(); i++) {
      JsonNode call = ChatMessages.write(calls.get(i)).put("index", i);
      events.append(chunk(Json.object().set("tool_calls", Json.array().add(call)), null));
    }
    events.append(chunk(Json.object(), reason(reply)));
    if (wantsUsage) {
      events.append(event("", emptyChunk().set("usage", usage(reply.usage()))));
    }
    return events + "data: [DONE]\n\n";
  }

  /** Each vendor that speaks this dialect has its own field for thinking. */
  private static @Nullable String effort(RequestDraft request) {
    JsonNode reasoning = request.field("reasoning");
    return Stream.of(
            request.field("reasoning_effort"),
            reasoning.path("effort"),
            reasoning.path("enabled"),
            request.field("thinking").path("type"),
            request.field("enable_thinking"),
            request.field("chat_template_kwargs").path("enable_thinking"))
        .map(said -> said.asText(""))
        .filter(said -> !said.isEmpty())
        .findFirst()
        .map(
            said ->
                switch (said) {
                  case "false", "disabled" -> "none";
                  case "true", "enabled", "adaptive", "auto", "default" -> "on";
                  default -> said;
                })
        .orElse(null);
  }

  private static void readMessage(JsonNode message, RequestDraft request) {
    String role = message.path("role").asText("");
    List<Part> parts = request.parts(message.path("content"), ChatMessages::readImage);
    String name = message.path("name").asText("");
    String speaker = name.equals(role) ? "" : name;
    switch (role) {
      case "assistant" -> {
        Message.Assistant reply = ChatMessages.readReply(message, Parts.text(parts, "\n"));
        // A turn that is added amid calls would cost the model its signed reasoning.
        request.announce(reply.calls().isEmpty() ? speaker : "");
        request.addReply(reply);
      }
      case "tool" ->
          request.addResult(
              message.path("tool_call_id").asText(""), message.path("is_error").asBoolean(), parts);
      default -> request.add(role, request.spokenBy(speaker, parts));
    }
  }

  private String chunk(ObjectNode delta, @Nullable String reason) {
    ObjectNode chunk = emptyChunk();
    chunk
        .withArrayProperty("choices")
        .addObject()
        .put("index", 0)
        .put("finish_reason", reason)
        .set("delta", begun ? delta : delta.put("role", "assistant"));
    begun = true;
    return event("", chunk);
  }

  private ObjectNode head(String kind) {
    return Json.object()
        .put("id", "chatcmpl-" + id)
        .put("object", kind)
        .put("created", created)
        .put("model", model);
  }

  private ObjectNode emptyChunk() {
    return head("chat.completion.chunk").set("choices", Json.array());
  }

  private static String reason(Reply reply) {
    return reply.cutShort() ? "length" : reply.message().calls().isEmpty() ? "stop" : "tool_calls";
  }

  private static JsonNode usage(Usage usage) {
    ObjectNode counts =
        Json.object()
            .put("prompt_tokens", usage.input())
            .put("completion_tokens", usage.output())
            .put("total_tokens", usage.tokens());
    counts.putObject("prompt_tokens_details").put("cached_tokens", usage.cachedInput());
    counts.putObject("completion_tokens_details").put("reasoning_tokens", 0);
    return counts;
  }
}
