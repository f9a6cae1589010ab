package dev.iagent.agent;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Adds up the steps, tokens, time and calls of a run, and of the runs inside it. */
public final class Meter implements Listener {
  private final RunId run;
  private final List<ToolCall> calls = new ArrayList<>();
  private final List<Event.CallRan> ran = new ArrayList<>();
  private Totals totals = Totals.NONE;
  private int callsRunning;
  private @Nullable Instant awaitingReplySince;

  public Meter(RunId run) {
    this.run = run;
  }

  /** What an event adds to the totals of its own run. */
  public static Totals spentOn(Event event) {
    if (event instanceof Event.Replied replied) {
      return new Totals(1, replied.reply().usage(), replied.took(), Duration.ZERO);
    }
    if (event instanceof Event.Summarised made) {
      return new Totals(0, made.summary().usage(), Duration.ZERO, Duration.ZERO);
    }
    return event instanceof Event.CallFinished finished
        ? new Totals(0, Usage.NONE, Duration.ZERO, finished.took())
        : Totals.NONE;
  }

  @Override
  public synchronized void onEvent(Stamped stamped) {
    Event event = stamped.event();
    if (event instanceof Event.Replied replied) {
      calls.addAll(replied.reply().message().calls());
    }
    if (event instanceof Event.CallRan done && calls.lastIndexOf(done.call()) >= 0) {
      ran.add(done);
    }
    if (stamped.run().equals(run)) {
      countOwn(event, stamped.time());
    } else if (event instanceof Event.RunEnded end
        && stamped.run().parent().equals(Optional.of(run))) {
      // The time of an agent that is called as a tool is counted with that call.
      Totals inner = end.totals();
      totals =
          totals.plus(
              callsRunning > 0
                  ? new Totals(inner.steps(), inner.usage(), Duration.ZERO, Duration.ZERO)
                  : inner);
    }
  }

  /** The totals so far. A request that failed or was interrupted is no step, but took time. */
  public synchronized Totals totals() {
    Duration waited =
        awaitingReplySince == null
            ? Duration.ZERO
            : Duration.between(awaitingReplySince, Instant.now());
    return totals.plus(new Totals(0, Usage.NONE, waited, Duration.ZERO));
  }

  public synchronized List<ToolCall> calls() {
    return List.copyOf(calls);
  }

  /** Those of them that can change something, and really ran. */
  public synchronized List<Event.CallRan> ran() {
    return List.copyOf(ran);
  }

  private void countOwn(Event event, Instant time) {
    totals = totals.plus(spentOn(event));
    if (event instanceof Event.StepStarted) {
      awaitingReplySince = time;
    } else if (event instanceof Event.Replied) {
      awaitingReplySince = null;
    } else if (event instanceof Event.CallStarted) {
      callsRunning++;
    } else if (event instanceof Event.CallFinished) {
      callsRunning--;
    }
  }
}
