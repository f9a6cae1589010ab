package dev.iagent.model.replay;

import dev.iagent.agent.Event;
import dev.iagent.agent.ToolCall;
import java.util.List;
import java.util.function.Consumer;

/** Follows a run's events, to say where in its reply a call stands. */
final class CallPlaces implements Consumer<Event> {
  private volatile List<ToolCall> calls = List.of();
  private volatile int latest;

  @Override
  public void accept(Event event) {
    if (event instanceof Event.Replied replied) {
      calls = replied.reply().message().calls();
      latest = 0;
    } else if (event instanceof Event.CallStarted started && of(started.call()) > 0) {
      latest = of(started.call());
    }
  }

  /** From 1. */
  int of(ToolCall call) {
    return calls.indexOf(call) + 1;
  }

  /** The place of the call that started last, and so of any that asks a question; 0 if none has. */
  int latest() {
    return latest;
  }
}
