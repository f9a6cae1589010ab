package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.ToolCall;
import dev.iagent.model.api.MessagesBlocks;
import dev.iagent.model.http.Prices.TokenCounts;
import dev.iagent.util.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads a Messages stream: numbered content blocks, each of which grows by deltas. */
final class MessagesReader implements ReplyDraft.Reader {
  private static final String ARGUMENTS = "partial_json";
  private static final Set<String> GROWING = Set.of("text", "thinking", "signature", ARGUMENTS);

  private final ReplyDraft draft;
  private final Fingerprint fingerprint;
  private final Map<Integer, Fragments> blocks = new TreeMap<>();
  private final Map<String, Long> counts = new HashMap<>();

  /** {@code fingerprint} is that of the request being answered. */
  MessagesReader(ReplyDraft draft, Fingerprint fingerprint) {
    this.draft = draft;
    this.fingerprint = fingerprint;
  }

  @Override
  public void read(JsonNode event) {
    int index = event.path("index").asInt();
    switch (event.path("type").asText()) {
      case "message_start" -> readMessage(event.path("message"));
      case "message" -> readMessage(event);
      case "content_block_start" -> start(index, event.path("content_block"));
      case "content_block_delta" -> grow(index, event.path("delta"));
      case "message_delta" -> {
        count(event.path("usage"));
        stop(event.path("delta"));
      }
      case "message_stop" -> draft.end();
      default -> {}
    }
  }

  @Override
  public JsonNode finish() {
    ObjectNode raw = Json.object().put(Fingerprint.FIELD, fingerprint.text());
    ArrayNode content = raw.putArray("content");
    for (Fragments fragments : blocks.values()) {
      ObjectNode block = fragments.joined();
      String type = block.path("type").asText();
      String streamed = block.path(ARGUMENTS).asText();
      block.remove(ARGUMENTS);
      if (type.equals("tool_use")) {
        ToolCall call = MessagesBlocks.readCall(block);
        draft.addCall(call.id(), call.name(), streamed.isBlank() ? call.arguments() : streamed);
      }
      // The API sends blank text blocks, and refuses to take them back.
      boolean blank = type.equals("text") && block.path("text").asText().isBlank();
      if (!blank && !type.isEmpty()) {
        content.add(block);
      }
    }
    return raw;
  }

  private void readMessage(JsonNode message) {
    // A gateway that retries in mid-stream splices two replies together.
    if (!blocks.isEmpty()) {
      throw new TransientFailure("The server began its reply a second time.");
    }
    message.path("content").forEach(block -> start(blocks.size(), block));
    count(message.path("usage"));
    stop(message);
  }

  private void stop(JsonNode said) {
    draft.stoppedFor(said.path("stop_reason").asText(""));
    draft.stoppedAt(said.path("stop_sequence").textValue());
  }

  private void start(int index, JsonNode block) {
    var fragments = new Fragments();
    fragments.merge(block, GROWING);
    blocks.put(index, fragments);
    show(block);
  }

  private void grow(int index, JsonNode delta) {
    Fragments block = blocks.computeIfAbsent(index, unused -> new Fragments());
    GROWING.forEach(field -> block.append(field, delta.path(field)));
    show(delta);
  }

  private void show(JsonNode piece) {
    draft.addThinking(piece.path("thinking").asText(""));
    draft.addText(piece.path("text").asText(""));
  }

  // Counts are totals so far, and a later event may leave some out.
  private void count(JsonNode usage) {
    long read = latest(usage, "cache_read_input_tokens");
    long written = latest(usage, "cache_creation_input_tokens");
    long input = latest(usage, "input_tokens") + read + written;
    long output = latest(usage, "output_tokens");
    draft.setTokens(new TokenCounts(input, read, written, output, TokenCounts.costIn(usage)));
  }

  private long latest(JsonNode usage, String field) {
    long count = usage.path(field).asLong(counts.getOrDefault(field, 0L));
    counts.put(field, count);
    return count;
  }
}
