package dev.iagent.conversation;

import dev.iagent.agent.AgentLoop.Transcript;
import dev.iagent.agent.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One task's turn. It changes nothing until {@link #begin}, so a refused task leaves no trace. */
public final class OpenTurn implements Transcript, AutoCloseable {
  private final History history;
  private final History.Start start;
  private final List<Message> messages;
  private final ContextWindow window;
  private @Nullable Turn turn;
  private Runnable restoreCalls = () -> {};

  /** {@code turnsSent} is how many turns before this one the model is sent. */
  public OpenTurn(History history, History.Start start, int turnsSent) {
    this.history = history;
    this.start = start;
    this.messages = new ArrayList<>(history.past(start));
    this.window = new ContextWindow(messages, history.summaries(), turnsSent);
  }

  /** The conversation, and the part of it that is sent. */
  public ContextWindow window() {
    return window;
  }

  /** Starts the turn, after any rewind, with the task and the direct calls that it is told of. */
  public void begin(Message.User task) {
    restoreCalls = history.checkpointCalls();
    turn = history.begin(start);
    add(DirectCalls.attach(turn.directCalls(), task));
  }

  /**
   * Starts it in the middle of a task instead, in an empty history that gets the other agents'
   * turns.
   */
  public void resume(Past past, List<Turn> others) {
    if (!others.isEmpty()) {
      history.replaceWith(others, /* sameCells= */ false, start.run());
    }
    messages.addAll(past.messages());
    past.summaries().forEach(history.summaries()::restore);
    turn = history.begin(start);
  }

  /** The conversation so far, in which every call has a result. */
  public Past past() {
    return new Past(messages, history.summaries().allOf(messages))
        .plus(Objects.requireNonNull(turn).missingResults());
  }

  public List<Turn> turnsOfOthers() {
    return history.turnsOfOthers(start.agent());
  }

  public boolean tellsOfFailedCell() {
    return turn != null && turn.directCalls().stream().anyMatch(DirectCalls.Call::isCell);
  }

  public boolean hasReply() {
    return turn != null && turn.hasReply();
  }

  @Override
  public List<Message> messages() {
    return window.messages();
  }

  @Override
  public void add(Message message) {
    messages.add(message);
    Objects.requireNonNull(turn).add(message);
    history.log().message(turn, message);
  }

  @Override
  public void close() {
    if (turn != null) {
      turn.missingResults().forEach(this::add);
      // A task that the model never replied to would otherwise be done along with the next one.
      if (!turn.hasReply()) {
        history.drop(List.of(turn));
        restoreCalls.run();
      } else if (start.fresh()) {
        history.log().release(List.of(turn));
      }
    }
  }
}
