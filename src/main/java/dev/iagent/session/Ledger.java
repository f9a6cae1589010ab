package dev.iagent.session;

import dev.iagent.agent.Event;
import dev.iagent.agent.Listener;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Totals;
import dev.iagent.agent.Usage;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The steps, tokens, cost and time of a session, by model. */
public final class Ledger {
  private final Map<Account, Totals> accounts = new LinkedHashMap<>();

  /**
   * One row of the ledger.
   *
   * @param replayed whether the replies were recorded ones, for which nothing is charged
   */
  public record Account(String model, boolean replayed) {}

  public synchronized Map<Account, Totals> totals() {
    return new LinkedHashMap<>(accounts);
  }

  /** A listener for one run. It books each request, and each call to the model that made it. */
  Listener listener() {
    var latest = new AtomicReference<@Nullable Reply>();
    return entry -> {
      if (entry.event() instanceof Event.Summarised made) {
        book(made.summary(), new Totals(0, made.summary().usage(), Duration.ZERO, Duration.ZERO));
      } else if (entry.event() instanceof Event.Replied replied) {
        latest.set(replied.reply());
        book(
            replied.reply(),
            new Totals(1, replied.reply().usage(), entry.span().took(), Duration.ZERO));
      } else if (entry.event() instanceof Event.Failed
          && entry.span().input() instanceof Event.RequestStarted) {
        Event.Source source = entry.span().parent().orElseThrow().header().orElseThrow().source();
        book(
            new Account(source.model(), source.recording() != null),
            new Totals(0, Usage.NONE, entry.span().took(), Duration.ZERO));
      } else if (entry.event() instanceof Event.CallFinished) {
        Optional.ofNullable(latest.get()).ifPresent(reply -> book(reply, Totals.own(entry.span())));
      }
    };
  }

  private void book(Reply by, Totals spent) {
    book(new Account(by.model(), by.origin().isReplayed()), spent);
  }

  synchronized void book(Account account, Totals spent) {
    accounts.merge(account, spent, Totals::plus);
  }
}
