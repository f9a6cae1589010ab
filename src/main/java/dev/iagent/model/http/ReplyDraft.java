package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.ToolCall;
import dev.iagent.model.http.Prices.TokenCounts;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A reply while it arrives. Text and thinking are shown as they are added. */
final class ReplyDraft {
  private static final int MAX_CHARACTERS = 4_000_000;
  private static final int MAX_CALLS = 1_000;
  private static final int MAX_REASON_LENGTH = 80;

  private final Consumer<Event> events;
  private final UnaryOperator<String> ids;
  private final StringBuilder text = new StringBuilder();
  private final StringBuilder thinking = new StringBuilder();
  private final List<ToolCall> calls = new ArrayList<>();
  private TokenCounts tokens = TokenCounts.UNREPORTED;
  private boolean stopped;
  private boolean over;
  private boolean cutShort;
  private String unknownReason = "";
  private @Nullable String stopText;

  ReplyDraft(UnaryOperator<String> ids, Consumer<Event> events) {
    this.events = events;
    this.ids = ids;
  }

  void addText(String piece) {
    if (append(text, piece)) {
      events.accept(new Event.TextDelta(piece));
    }
  }

  void addThinking(String piece) {
    if (append(thinking, piece)) {
      events.accept(new Event.ThinkingDelta(piece));
    }
  }

  void addCall(String id, String name, String arguments) {
    if (calls.size() == MAX_CALLS) {
      throw Failures.tooLarge("{#0} tool call(s)", MAX_CALLS);
    }
    calls.add(new ToolCall(ids.apply(id), name, arguments.isBlank() ? "{}" : arguments));
  }

  void setTokens(TokenCounts counted) {
    tokens = counted;
  }

  /** Takes the reason for which the model stopped, in the words of any protocol. */
  void stoppedFor(String reason) {
    stopped |= !reason.isEmpty();
    // Gemini's have two parts, as in "content_filter: RECITATION".
    switch (reason.split(":", 2)[0].strip().toLowerCase(Locale.ROOT)) {
      case "", "stop", "end_turn", "stop_sequence", "eos", "tool_calls", "tool_use" -> {}
      case "function_call_filter", "malformed_function_call" ->
          throw new TransientFailure(
              "The model wrote a tool call that its provider could not read.");
      case "length",
          "model_length",
          "max_tokens",
          "max_output_tokens",
          "model_context_window_exceeded" ->
          cutShort = true;
      case "content_filter", "refusal" ->
          throw new IagentException(
              "The provider's content filter stopped the reply ({0}).",
              "Reword the task, or use another model.", reason);
      case "error", "network_error", "insufficient_system_resource", "schema_enforcement_failed" ->
          throw new TransientFailure("The provider gave up on the reply ({0}).", reason);
      default -> unknownReason = Texts.cutEnd(reason, MAX_REASON_LENGTH);
    }
  }

  void stoppedAt(@Nullable String text) {
    stopText = text;
  }

  /** Whether the model has said why it stopped. Token counts may still follow. */
  boolean hasStopped() {
    return stopped || over;
  }

  /** Notes that the protocol's last event has come. */
  void end() {
    over = true;
  }

  boolean isOver() {
    return over;
  }

  Reply toReply(Route route, JsonNode rawTurn) {
    if (!unknownReason.isEmpty() && calls.isEmpty() && text.toString().isBlank()) {
      events.accept(
          new Event.Notice(Text.of("The provider ended the reply with: {0}", unknownReason)));
    }
    var raw = new Message.Raw(route.source(), rawTurn);
    var message = new Message.Assistant(text.toString(), thinking.toString(), calls, raw);
    return new Reply(
        message, Prices.usage(route, tokens), cutShort, route.name(), Reply.Origin.LIVE, stopText);
  }

  private boolean append(StringBuilder to, String piece) {
    if (text.length() + thinking.length() + piece.length() > MAX_CHARACTERS) {
      throw Failures.tooLarge("{#0} character(s)", MAX_CHARACTERS);
    }
    to.append(piece);
    return !piece.isEmpty();
  }

  /** Reads one protocol's events into a draft. It is never given an error event. */
  interface Reader {
    /** Takes an event, or the whole answer of a server that does not stream. */
    void read(JsonNode event);

    /** Adds the calls to the draft, and returns the turn as it must later be sent back. */
    JsonNode finish();
  }
}
