package dev.iagent.session.tracing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Span;
import dev.iagent.util.Credentials;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Spans on their way to one collector. They go on a thread of their own, so that no run waits for
 * it. What it does not take is dropped.
 */
final class Outbox {
  static final int MAX_WAITING = 20_000;
  // In characters. Servers and their proxies often refuse much more at once.
  private static final int BATCH = 250_000;
  private static final Text TOO_SLOW = Text.of("It is too slow.");

  final Collector collector;
  private final OtlpSpans form;
  private final Consumer<Text> onFailure;
  private final Queue<Span> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
  private final AtomicBoolean hasFailed = new AtomicBoolean();
  private volatile CompletableFuture<Void> idle = CompletableFuture.completedFuture(null);

  /** {@code onFailure} is called only for the first failure. */
  Outbox(Collector collector, OtlpSpans form, Consumer<Text> onFailure) {
    this.collector = collector;
    this.form = form;
    this.onFailure = onFailure;
  }

  synchronized void add(List<Span> spans) {
    if (!spans.stream().allMatch(waiting::offer)) {
      fail(TOO_SLOW);
    }
    if (idle.isDone()) {
      idle = new CompletableFuture<>();
      Threads.start("otlp", this::sendAll);
    }
  }

  /** Waits until all is sent, but no longer than this. */
  void await(Duration patience) {
    Threads.runWithin(patience, "otlp-wait", idle::join);
    if (!idle.isDone()) {
      fail(TOO_SLOW);
    }
  }

  private void sendAll() {
    while (hasMore()) {
      try {
        collector.send(OtlpSpans.document(batch()));
      } catch (RuntimeException e) {
        fail(e instanceof IagentException known ? known.text() : Text.verbatim(e.toString()));
      }
    }
  }

  private synchronized boolean hasMore() {
    if (waiting.isEmpty()) {
      idle.complete(null);
    }
    return !idle.isDone();
  }

  private List<ObjectNode> batch() {
    List<ObjectNode> batch = new ArrayList<>();
    for (int size = 0; size < BATCH && !waiting.isEmpty(); ) {
      List<ObjectNode> next = form.of(waiting.remove());
      batch.addAll(next);
      size += next.toString().length();
    }
    return batch;
  }

  private void fail(Text why) {
    if (!hasFailed.getAndSet(true)) {
      String address = Credentials.maskInUrls(collector.address.endpoint());
      onFailure.accept(
          Text.of("Not all runs have reached the collector at {0}.", address).then(why));
    }
  }
}
