package dev.iagent.agent;

import dev.iagent.util.IagentException;
import java.util.Optional;

/**
 * How a provider labelled a failure, of which this is the cause. Clients choose their exception by
 * it.
 */
public final class ProviderError extends Exception {
  public static final String OVERFLOW = "context_length_exceeded";

  public final int status;

  /** Such as "insufficient_quota"; empty if there is none. */
  public final String code;

  public ProviderError(int status, String code) {
    this.status = status;
    this.code = code;
  }

  public static Optional<ProviderError> behind(IagentException failure) {
    if (failure.getCause() instanceof ProviderError error) {
      return Optional.of(error);
    }
    return failure instanceof ContextOverflowException
        ? Optional.of(new ProviderError(400, OVERFLOW))
        : Optional.empty();
  }

  /** Makes this the cause of a failure that has none yet. */
  public <T extends IagentException> T causing(T failure) {
    failure.initCause(this);
    return failure;
  }
}
