package dev.iagent.model.http;

import dev.iagent.util.IagentException;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A failure that may be gone at the next try. */
final class TransientFailure extends IagentException {
  static final Text RUN_AGAIN = Text.of("Run the cell again in a moment.");

  /** How long the server asked to be left alone. */
  @Nullable Duration askedDelay;

  boolean rateLimit;

  TransientFailure(Text problem, Text remedy) {
    super(problem, remedy);
  }

  TransientFailure(@Template String problem, Object... arguments) {
    super(Text.of(problem, arguments), RUN_AGAIN);
  }
}
