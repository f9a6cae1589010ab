package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.model.http.Prices.TokenCounts;
import dev.iagent.util.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a Chat Completions stream, in the many forms that servers give it. */
final class ChatReader implements ReplyDraft.Reader {
  private static final Set<String> DETAIL_TEXTS = Set.of("text", "summary");

  private final ReplyDraft draft;
  private final Fingerprint fingerprint;
  private final ThinkTags tags;
  private final ChatCalls calls = new ChatCalls();
  private final Fragments turn = new Fragments();
  private final Map<String, Fragments> details = new LinkedHashMap<>();

  /** {@code fingerprint} is that of the request being answered. */
  ChatReader(ReplyDraft draft, Fingerprint fingerprint) {
    this.fingerprint = fingerprint;
    this.draft = draft;
    this.tags = new ThinkTags(draft::addThinking, draft::addText);
  }

  @Override
  public void read(JsonNode chunk) {
    JsonNode choice = chunk.path("choices").path(0);
    boolean whole = !choice.hasNonNull("delta") && choice.hasNonNull("message");
    JsonNode delta = choice.path(whole ? "message" : "delta");
    readReasoning(delta);
    readContent(delta.path("content"));
    readContent(delta.path("refusal"));
    calls.read(delta.path("tool_calls"));
    if (delta.hasNonNull("extra_content")) {
      turn.merge(Json.object().set("extra_content", delta.get("extra_content")), Set.of());
    }
    readUsage(choice.path("usage"));
    readUsage(chunk.path("x_groq").path("usage"));
    readUsage(chunk.path("usage"));
    String reason = choice.path("finish_reason").asText("");
    draft.stoppedFor(whole && reason.isEmpty() ? "stop" : reason);
  }

  @Override
  public JsonNode finish() {
    tags.flush();
    ObjectNode raw = turn.joined().put(Fingerprint.FIELD, fingerprint.text());
    if (raw.path("content").asText().isBlank()) {
      raw.remove("content");
    }
    details.values().forEach(part -> raw.withArrayProperty("reasoning_details").add(part.joined()));
    return raw.set("tool_calls", calls.finish(draft));
  }

  /** Keeps each field that reasoning comes in, but shows one, since they repeat each other. */
  private void readReasoning(JsonNode delta) {
    String shown = "";
    for (String field : List.of("reasoning_content", "reasoning")) {
      turn.append(field, delta.path(field));
      shown = shown.isEmpty() ? delta.path(field).asText("") : shown;
    }
    var detailed = new StringBuilder();
    for (JsonNode detail : delta.path("reasoning_details")) {
      // An encrypted detail comes whole, and several may have the same index.
      String key =
          detail.hasNonNull("data")
              ? "whole " + details.size()
              : detail.path("type").asText() + " " + detail.path("index").asInt();
      details.computeIfAbsent(key, unused -> new Fragments()).merge(detail, DETAIL_TEXTS);
      detailed.append(detail.path("text").asText("")).append(detail.path("summary").asText(""));
    }
    draft.addThinking(shown.isEmpty() ? detailed.toString() : shown);
  }

  private void readContent(JsonNode content) {
    if (content.isTextual()) {
      turn.append("content", content);
      tags.accept(content.asText());
    }
    // Mistral sends a list of parts.
    for (JsonNode part : content) {
      part.path("thinking").forEach(inner -> draft.addThinking(inner.path("text").asText("")));
      readContent(part.path("text"));
    }
  }

  private void readUsage(JsonNode usage) {
    long input = usage.path("prompt_tokens").asLong();
    // Gemini and xAI count thinking only in the total.
    long output =
        Math.max(
            usage.path("completion_tokens").asLong(), usage.path("total_tokens").asLong() - input);
    JsonNode cache = usage.path("prompt_tokens_details");
    long read = cache.path("cached_tokens").asLong(usage.path("prompt_cache_hit_tokens").asLong());
    long written = cache.path("cache_write_tokens").asLong();
    if (input + output > 0) {
      draft.setTokens(new TokenCounts(input, read, written, output, TokenCounts.costIn(usage)));
    }
  }
}
