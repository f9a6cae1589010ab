package dev.iagent.loop;

import dev.iagent.core.Event;
import dev.iagent.core.Stopwatch;
import dev.iagent.core.Totals;
import dev.iagent.core.Usage;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Adds up the steps, tokens and time of the events that it is shown. */
public final class Meter implements Consumer<Event> {
  private Totals totals = Totals.NONE;
  private int callsRunning;
  private @Nullable Stopwatch awaitingReply;

  @Override
  public synchronized void accept(Event event) {
    if (event instanceof Event.StepStarted) {
      awaitingReply = new Stopwatch();
    } else if (event instanceof Event.Replied replied) {
      awaitingReply = null;
      totals = totals.plus(new Totals(1, replied.reply().usage(), replied.took(), Duration.ZERO));
    } else if (event instanceof Event.Summarised made) {
      totals = totals.plus(new Totals(0, made.summary().usage(), Duration.ZERO, Duration.ZERO));
    } else if (event instanceof Event.Nested nested
        && nested.event() instanceof Event.RunEnded end) {
      // The time of an agent that is called as a tool is counted with that call.
      Totals inner = end.totals();
      totals =
          totals.plus(
              callsRunning > 0
                  ? new Totals(inner.steps(), inner.usage(), Duration.ZERO, Duration.ZERO)
                  : inner);
    } else if (event instanceof Event.CallStarted) {
      callsRunning++;
    } else if (event instanceof Event.CallFinished finished) {
      callsRunning--;
      totals = totals.plus(new Totals(0, Usage.NONE, Duration.ZERO, finished.took()));
    }
  }

  /** The totals so far. A request that failed or was interrupted is no step, but took time. */
  public synchronized Totals totals() {
    return awaitingReply == null
        ? totals
        : totals.plus(new Totals(0, Usage.NONE, awaitingReply.elapsed(), Duration.ZERO));
  }
}
