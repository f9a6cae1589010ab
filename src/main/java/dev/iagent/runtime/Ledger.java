package dev.iagent.runtime;

import dev.iagent.core.Event;
import dev.iagent.core.Reply;
import dev.iagent.core.Totals;
import dev.iagent.loop.Meter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** The steps, tokens, cost and time of a session, by model. */
public final class Ledger {
  private final Map<Account, Meter> meters = new LinkedHashMap<>();

  /**
   * One row of the ledger.
   *
   * @param replayed whether the replies were recorded ones, for which nothing is charged
   */
  public record Account(String model, boolean replayed) {}

  public synchronized Map<Account, Totals> totals() {
    Map<Account, Totals> totals = new LinkedHashMap<>();
    meters.forEach((account, meter) -> totals.put(account, meter.totals()));
    return totals;
  }

  /** A listener for one run, which books each call to the model that made it. */
  Consumer<Event> listener() {
    var current = new AtomicReference<>(new Meter());
    return event -> {
      if (event instanceof Event.Replied replied) {
        current.set(meterFor(replied.reply()));
      } else if (event instanceof Event.Summarised made) {
        current.set(meterFor(made.summary()));
      }
      // An inner run books its own steps.
      if (!(event instanceof Event.StepStarted || event instanceof Event.Nested)) {
        Objects.requireNonNull(current.get()).accept(event);
      }
    };
  }

  private synchronized Meter meterFor(Reply reply) {
    boolean replayed = reply.origin().isReplayed();
    return meters.computeIfAbsent(new Account(reply.model(), replayed), unused -> new Meter());
  }
}
