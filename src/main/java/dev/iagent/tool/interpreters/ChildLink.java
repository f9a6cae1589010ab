package dev.iagent.tool.interpreters;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Threads;
import dev.iagent.util.Utf8Sink;
import dev.iagent.workspace.process.Child;
import java.io.IOException;
import java.io.InputStream;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The messages to and from an interpreter's process, each of which belongs to a job. They go to it
 * as lines of JSON, and come back by {@link Wire}. Sending never blocks, whatever the child does.
 */
final class ChildLink {
  private static final int MAX_UNCLAIMED = 64_000;
  // More print gathers meanwhile. Else each write would wake the reader, which slows the writer.
  private static final long GATHERING_NANOS = 250_000;

  /** Takes a job's messages, on the thread that reads them, and its requests to the gateway. */
  interface Receiver extends GatewayTunnel.Handler {
    void received(JsonNode message);
  }

  /** The same while the job runs, when what is printed may be its own too. */
  interface Job extends Receiver {
    void printed(String text);

    boolean isAnswered();
  }

  private final Child child;
  private final BooleanSupplier wanted;
  private final Map<String, Job> jobs = new ConcurrentHashMap<>();
  private final Deque<Job> begun = new ConcurrentLinkedDeque<>();
  private final StringBuilder unclaimed = new StringBuilder();
  private final Map<String, Long> sentVariables = new ConcurrentHashMap<>();
  private final GatewayTunnel tunnel;

  private final Thread reader;
  private volatile @Nullable Receiver afterJobs;
  // One thread at most, which keeps the order, and none while idle.
  private final Executor writer =
      new ThreadPoolExecutor(
          0,
          1,
          1,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          work -> Threads.unstarted("interpreter-input", work));

  /** {@code wanted} says whether the settings that it was started with still hold. */
  ChildLink(Child child, GatewayAccess gateway, BooleanSupplier wanted) {
    this.tunnel = new GatewayTunnel(gateway.server(), this::send, this::serve);
    this.child = child;
    this.wanted = wanted;
    this.reader = Threads.start("interpreter-output", this::readOutput);
    // A subprocess of Java's may inherit this stream.
    Threads.start("interpreter-stray-output", () -> read(child.output()));
  }

  Child child() {
    return child;
  }

  /** Whether the child lives, and with the settings that are now asked for. */
  boolean isUsable() {
    return child.isAlive() && child.isCurrent() && wanted.getAsBoolean();
  }

  /** Marks an assignment as sent to the process, and says whether it had not been sent before. */
  boolean isNews(String variable, long serial) {
    return !Objects.equals(sentVariables.put(variable, serial), serial);
  }

  boolean hasOutputLeft() {
    return reader.isAlive();
  }

  void send(JsonNode message) {
    send(message.toString());
  }

  void send(String line) {
    writer.execute(() -> child.send(line));
  }

  /** Hands a job's messages to a receiver, until the result is closed. */
  Cancellation.Registration listen(String job, Job receiver) {
    jobs.put(job, receiver);
    return () -> {
      jobs.remove(job);
      begun.remove(receiver);
    };
  }

  /**
   * Hands a receiver the messages of jobs that are over, and the requests that come between jobs.
   */
  void listenAfterJobs(Receiver receiver) {
    afterJobs = receiver;
  }

  /** What was printed while no job ran. */
  String takeUnclaimed() {
    synchronized (unclaimed) {
      String text = unclaimed.toString();
      unclaimed.setLength(0);
      return text;
    }
  }

  private void readOutput() {
    try (tunnel) {
      read(child.errors());
    }
  }

  private void read(InputStream pipe) {
    var wire = new Wire(new Utf8Sink(this::print), this::deliver);
    var bytes = new byte[1 << 16];
    try (pipe) {
      for (int length = pipe.read(bytes); length >= 0; length = pipe.read(bytes)) {
        if (wire.read(bytes, length)) {
          LockSupport.parkNanos(GATHERING_NANOS);
        }
      }
    } catch (IOException e) {
      // The child has died, which whoever waits for its answer will see.
    }
  }

  private void print(String text) {
    Job newest = begun.peekLast();
    if (newest != null) {
      newest.printed(text);
      return;
    }
    synchronized (unclaimed) {
      unclaimed.append(unclaimed.length() < MAX_UNCLAIMED ? text : "");
    }
  }

  /** A request to the gateway belongs to the newest job, as what is printed does. */
  private void serve(JsonNode request, Cancellation hungUp, Consumer<ObjectNode> answers) {
    Receiver newest = begun.peekLast();
    Objects.requireNonNull(newest == null ? afterJobs : newest).serve(request, hungUp, answers);
  }

  private void deliver(JsonNode message) {

    if (message.path("type").asText().equals("bytes")) {
      tunnel.received(message);
      return;
    }

    String type = message.path("type").asText();
    Job receiver = jobs.get(message.path("job").asText());
    boolean isLate = receiver == null || receiver.isAnswered();
    if (isLate && afterJobs != null) {
      afterJobs.received(message);
    }
    // A job that is over may still be waiting for a call that it made in time.
    if (receiver == null || (isLate && !type.equals("cancel"))) {
      return;
    }
    switch (type) {
      case "began" -> {
        begun.add(receiver);
        receiver.printed(takeUnclaimed());
      }
      case "done" -> begun.remove(receiver);
      default -> {}
    }
    receiver.received(message);
  }
}
