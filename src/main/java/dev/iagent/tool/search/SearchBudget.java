package dev.iagent.tool.search;

import dev.iagent.util.Cancellation;
import java.time.Duration;

/** The time that one search may take, and its stop button. */
record SearchBudget(Cancellation cancellation, long endNanos) {
  static final Duration USUAL = Duration.ofSeconds(30);

  /** Ends a search early. What it has found so far is still shown, with this message. */
  static final class Spent extends RuntimeException {
    Spent(String reason) {
      super("Stopped " + reason + ", so there may be more. Narrow the search.");
    }
  }

  SearchBudget(Duration time, Cancellation cancellation) {
    this(cancellation, System.nanoTime() + time.toNanos());
  }

  void check() {
    cancellation.throwIfCancelled();
    if (System.nanoTime() - endNanos >= 0) {
      throw new Spent("at the time limit");
    }
  }
}
