package dev.iagent.loop;

import dev.iagent.core.Event;
import dev.iagent.core.Totals;
import dev.iagent.core.Usage;
import java.time.Duration;
import java.util.function.Consumer;

/** Adds up the steps, tokens and time of the events that it is shown. */
public final class Meter implements Consumer<Event> {
  private Totals totals = Totals.NONE;

  @Override
  public synchronized void accept(Event event) {
    if (event instanceof Event.Replied replied) {
      totals = totals.plus(new Totals(1, replied.reply().usage(), replied.took(), Duration.ZERO));
    } else if (event instanceof Event.CallFinished finished) {
      totals = totals.plus(new Totals(0, Usage.NONE, Duration.ZERO, finished.took()));
    }
  }

  public synchronized Totals totals() {
    return totals;
  }
}
