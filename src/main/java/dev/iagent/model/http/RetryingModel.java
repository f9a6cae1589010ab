package dev.iagent.model.http;

import dev.iagent.agent.Event;
import dev.iagent.agent.Model;
import dev.iagent.agent.ProviderError;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Tries again after a passing failure, unless the reader has already seen part of the reply. */
public record RetryingModel(Model model) implements Model {
  private static final int RETRIES = 3;
  private static final int UNAVAILABLE = 503;
  private static final List<Long> WAITS_MILLIS = List.of(500L, 1_000L, 2_000L);
  // Most limits are counted by the minute, so these add up to one even when cut by a quarter.
  private static final List<Long> RATE_LIMIT_WAITS_MILLIS = List.of(5_000L, 25_000L, 50_000L);
  private static final Duration MAX_WAIT = Duration.ofMinutes(2);

  @Override
  public Reply reply(Request request, Consumer<Event> events, Cancellation cancellation) {
    var shown = new AtomicBoolean();
    Consumer<Event> watched =
        event -> {
          if (!(event instanceof Event.Notice)) {
            shown.set(true);
          }
          events.accept(event);
        };
    return retrying(
        () -> model.reply(request, watched, cancellation), shown::get, events, cancellation);
  }

  static <T> T retrying(
      Supplier<T> attempt,
      BooleanSupplier shown,
      Consumer<Event> events,
      Cancellation cancellation) {
    for (int retry = 1; ; retry++) {
      try {
        return attempt.get();
      } catch (TransientFailure failure) {
        cancellation.throwIfCancelled();
        if (shown.getAsBoolean() || retry > RETRIES) {
          throw failure.getCause() == null
              ? new ProviderError(UNAVAILABLE, "").causing(failure)
              : failure;
        }
        Duration wait = waitBefore(retry, failure);
        String seconds = String.format(Locale.ROOT, "%.1f", wait.toMillis() / 1000.0);
        Text again = Text.of("Retrying in {0} s ({1} of {2}).", seconds, retry, RETRIES);
        events.accept(new Event.Notice(failure.problem().then(again)));
        cancellation.sleep(wait);
      }
    }
  }

  private static Duration waitBefore(int retry, TransientFailure failure) {
    // The random part keeps a classroom that failed together from retrying together.
    double share = ThreadLocalRandom.current().nextDouble(0.75, 1);
    List<Long> waits = failure.rateLimit ? RATE_LIMIT_WAITS_MILLIS : WAITS_MILLIS;
    Duration backoff = Duration.ofMillis(Math.round(waits.get(retry - 1) * share));
    Duration wait = Objects.requireNonNullElse(failure.askedDelay, backoff);
    if (wait.compareTo(MAX_WAIT) > 0) {
      var tooLong =
          new IagentException(
              failure.problem(),
              Text.of("Wait {#0} minute(s), as it asks, or change %model.", wait.toMinutes()));
      tooLong.initCause(failure.getCause());
      throw tooLong;
    }
    return wait;
  }
}
