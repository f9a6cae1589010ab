package dev.iagent.model.http;

import dev.iagent.util.IagentException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A failure that may be gone at the next try. */
final class TransientFailure extends IagentException {
  /** How long the server asked to be left alone. */
  final @Nullable Duration askedDelay;

  final boolean rateLimit;

  TransientFailure(String problem, String remedy) {
    this(problem, remedy, null, /* rateLimit= */ false);
  }

  TransientFailure(String problem, String remedy, @Nullable Duration delay, boolean rateLimit) {
    super(problem, remedy);
    this.askedDelay = delay;
    this.rateLimit = rateLimit;
  }
}
