package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.iagent.agent.ToolCall;
import dev.iagent.model.api.ResponsesItems;
import dev.iagent.model.http.Prices.TokenCounts;
import dev.iagent.util.Json;
import java.util.Map;
import java.util.TreeMap;

/** Reads a Responses stream. Deltas are for display; calls and the raw turn are finished items. */
final class ResponsesReader implements ReplyDraft.Reader {
  private final ReplyDraft draft;
  private final Map<Integer, JsonNode> items = new TreeMap<>();
  private boolean textShown;
  private boolean thinkingShown;

  ResponsesReader(ReplyDraft draft) {
    this.draft = draft;
  }

  @Override
  public void read(JsonNode event) {
    String delta = event.path("delta").asText("");
    switch (event.path("type").asText()) {
      case "response.output_text.delta", "response.refusal.delta" -> {
        textShown |= !delta.isEmpty();
        draft.addText(delta);
      }
      case "response.reasoning_summary_text.delta", "response.reasoning_text.delta" -> {
        thinkingShown |= !delta.isEmpty();
        draft.addThinking(delta);
      }
      // Each part of a summary is a paragraph, but comes with no line break.
      case "response.reasoning_summary_part.added" ->
          draft.addThinking(thinkingShown ? "\n\n" : "");
      case "response.output_item.done" ->
          items.put(event.path("output_index").asInt(items.size()), event.path("item"));
      case "response.completed", "response.incomplete" -> end(event.path("response"));
      default -> {
        if (event.path("output").isArray() && !event.has("type")) {
          end(event);
        }
      }
    }
  }

  @Override
  public JsonNode finish() {
    items.values().forEach(this::take);
    ArrayNode raw = Json.array().addAll(items.values());
    // Reasoning that led to nothing, as at the token limit, is refused when sent back.
    while (raw.path(raw.size() - 1).path("type").asText().equals("reasoning")) {
      raw.remove(raw.size() - 1);
    }
    return raw;
  }

  private void end(JsonNode response) {
    draft.end();
    if (items.isEmpty()) {
      response.path("output").forEach(item -> items.put(items.size(), item));
    }
    JsonNode usage = response.path("usage");
    JsonNode cache = usage.path("input_tokens_details");
    draft.setTokens(
        new TokenCounts(
            usage.path("input_tokens").asLong(),
            cache.path("cached_tokens").asLong(),
            cache.path("cache_write_tokens").asLong(),
            usage.path("output_tokens").asLong(),
            TokenCounts.costIn(usage)));
    draft.stoppedFor(response.path("incomplete_details").path("reason").asText(""));
  }

  private void take(JsonNode item) {
    String type = item.path("type").asText();
    if (type.equals("function_call")) {
      ToolCall call = ResponsesItems.readCall(item);
      draft.addCall(call.id(), call.name(), call.arguments());
    } else if (type.equals("message") && !textShown) {
      item.path("content").forEach(part -> draft.addText(textOf(part)));
    } else if (type.equals("reasoning") && !thinkingShown) {
      JsonNode parts = item.path(item.path("summary").isEmpty() ? "content" : "summary");
      parts.forEach(part -> draft.addThinking(textOf(part)));
    }
  }

  private static String textOf(JsonNode part) {
    return part.path("text").asText(part.path("refusal").asText(""));
  }
}
