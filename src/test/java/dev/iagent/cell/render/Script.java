package dev.iagent.cell.render;

import dev.iagent.agent.Event;
import dev.iagent.agent.Listener;
import dev.iagent.agent.Span;
import dev.iagent.agent.ToolCall;
import dev.iagent.util.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes a tree from events in a row, on a clock of its own: a reply takes 3.1 s, and a call 12 ms.
 */
final class Script {
  private final Listener listener;
  private final List<Span> openCalls = new ArrayList<>();
  private final List<ToolCall> toBeCalled = new ArrayList<>();
  private Span run = new Span();
  private Span request;
  private Instant now = Instant.EPOCH;

  Script(Listener listener) {
    this.listener = listener;
  }

  /** Each is an {@link Event} or an {@link Events.OfCall}. */
  synchronized void play(Object... events) {
    for (Object event : events) {
      if (event instanceof Events.OfCall ofCall) {
        play(ofCall.call(), ofCall.event());
      } else {
        play((Event) event);
      }
    }
  }

  private void play(Event event) {
    boolean needsRun = event instanceof Event.Header || event instanceof Event.RequestStarted;
    if (needsRun && run.parent().isEmpty()) {
      run = add(run, new Event.RunStarted(Event.Purpose.TASK, Text.NONE));
    }
    if (event instanceof Event.RunStarted) {
      run = add(run, event);
    } else if (event instanceof Event.RequestStarted) {
      request = add(run, event);
    } else if (event instanceof Event.Replied replied) {
      now = now.plusMillis(3100);
      add(request, event);
      request = null;
      toBeCalled.clear();
      toBeCalled.addAll(replied.reply().message().calls());
    } else if (event instanceof Event.Ended) {
      run = add(run, event).parent().orElseThrow();
    } else {
      add(request == null ? run : request, event);
    }
  }

  private void play(ToolCall call, Event event) {
    Span span =
        openCalls.stream()
            .filter(open -> ((Event.CallStarted) open.input()).call().equals(call))
            .findFirst()
            .orElseGet(() -> start(call));
    if (event instanceof Event.Ended) {
      now = now.plusMillis(12);
      openCalls.remove(span);
    }
    if (!(event instanceof Event.Started)) {
      add(span, event);
    }
  }

  private Span start(ToolCall call) {
    int index = toBeCalled.indexOf(call);
    if (index >= 0) {
      toBeCalled.set(index, null);
    }
    openCalls.add(add(run, new Event.CallStarted(call, null, index + 1)));
    return openCalls.get(openCalls.size() - 1);
  }

  private Span add(Span to, Event event) {
    Span.Entry entry = to.add(event, now);
    listener.onEvent(entry);
    return entry.span();
  }
}
