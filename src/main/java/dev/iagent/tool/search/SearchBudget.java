package dev.iagent.tool.search;

import dev.iagent.util.Cancellation;
import java.time.Duration;

/** The time that one search may take, and its stop button. */
final class SearchBudget {
  static final Duration USUAL = Duration.ofSeconds(30);

  private final Cancellation cancellation;
  private final long end;

  /** Ends a search early. What it has found so far is still shown, with this message. */
  static final class Spent extends RuntimeException {
    Spent(String reason) {
      super("Stopped " + reason + ", so there may be more. Narrow the search.");
    }
  }

  SearchBudget(Duration time, Cancellation cancellation) {
    this.cancellation = cancellation;
    this.end = System.nanoTime() + time.toNanos();
  }

  void check() {
    cancellation.throwIfCancelled();
    if (System.nanoTime() - end >= 0) {
      throw new Spent("at the time limit");
    }
  }

  Cancellation cancellation() {
    return cancellation;
  }
}
