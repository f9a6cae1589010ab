package dev.iagent.session.tracing;

import dev.iagent.agent.Event;
import dev.iagent.agent.Listener;
import dev.iagent.agent.Span;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Threads;
import dev.iagent.util.net.Network;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a session's runs elsewhere, as OTLP: to a file, or to otlp_endpoint as each one ends. */
public final class Tracing implements Listener, AutoCloseable {
  private static final Duration AT_EXIT = Duration.ofSeconds(2);

  private final Settings settings;
  private final Network network;
  private final Supplier<Map<Integer, Span>> runs;
  private final Queue<Text> failures = new ConcurrentLinkedQueue<>();
  // A program need not close its agent.
  private final Thread atExit = Threads.unstarted("otlp-exit", this::finish);
  private volatile @Nullable Outbox outbox;

  public Tracing(Settings settings, Network network, Supplier<Map<Integer, Span>> runs) {
    this.settings = settings;
    this.network = network;
    this.runs = runs;
  }

  /**
   * Code can go on for hours, so each task or request of it is sent without waiting for the rest.
   */
  @Override
  public void onEvent(Span.Entry entry) {
    if (entry.event() instanceof Event.Ended && isOutsideRuns(entry.span())) {
      address()
          .filter(any -> goesAlone(entry.span()))
          .ifPresent(address -> outboxFor(address).add(withUnsent(entry.span()).toList()));
    }
  }

  /** Reports each failure of a collector once. */
  public void report(Consumer<Text> user) {
    Stream.generate(failures::poll).takeWhile(Objects::nonNull).forEach(user);
  }

  @Override
  public void close() {
    if (outbox != null) {
      finish();
      unlessExiting(() -> Runtime.getRuntime().removeShutdownHook(atExit));
    }
  }

  private Optional<Collector.Address> address() {
    try {
      return settings
          .text(Setting.OTLP_ENDPOINT)
          .map(url -> new Collector.Address(url, settings.text(Setting.OTLP_HEADERS).orElse("")));
    } catch (IagentException e) {
      return Optional.empty(); // The run itself reports settings that cannot be read.
    }
  }

  private synchronized Outbox outboxFor(Collector.Address address) {
    if (outbox == null) {
      unlessExiting(() -> Runtime.getRuntime().addShutdownHook(atExit));
    }
    if (outbox == null || !outbox.collector.address.equals(address)) {
      var form = new OtlpSpans(settings.secrets(), runs);
      outbox = new Outbox(new Collector(address, network), form, failures::add);
    }
    return outbox;
  }

  private void finish() {
    Objects.requireNonNull(outbox).await(AT_EXIT);
    // No cell is left to show it, and at exit the JVM's loggers are closed.
    report(
        failure ->
            System.err.println(
                "iagent: " + settings.secrets().mask(settings.language().say(failure))));
  }

  private static void unlessExiting(Runnable change) {
    try {
      change.run();
    } catch (IllegalStateException exiting) {
      // The hook that is closing the session waits instead.
    }
  }

  private static boolean isOutsideRuns(Span span) {
    return span.parent().orElseThrow().runs().isEmpty();
  }

  private static boolean goesAlone(Span span) {
    return isOutsideRuns(span)
        && span.tree()
            .flatMap(inside -> inside.notes(Event.Note.class))
            .anyMatch(note -> note instanceof Event.Header || note instanceof Event.Embedded);
  }

  private static Stream<Span> withUnsent(Span span) {
    return Stream.concat(
        Stream.of(span),
        span.children().filter(child -> !goesAlone(child)).flatMap(Tracing::withUnsent));
  }
}
