package dev.iagent.tool.interpreters;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Threads;
import dev.iagent.util.Utf8Sink;
import dev.iagent.workspace.process.Child;
import java.io.IOException;
import java.io.InputStream;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * The messages to and from an interpreter's process, each of which belongs to a job. They go to it
 * as lines of JSON, and come back by {@link Wire}. Sending never blocks, whatever the child does.
 */
final class ChildLink {
  private static final int MAX_UNCLAIMED = 64_000;

  /** Takes a job's messages, on the thread that reads them. */
  interface Receiver {
    void printed(String text);

    void received(JsonNode message);
  }

  private final Child child;
  private final BooleanSupplier wanted;
  private final Map<String, Receiver> jobs = new ConcurrentHashMap<>();
  private final Deque<Receiver> begun = new ConcurrentLinkedDeque<>();
  private final StringBuilder unclaimed = new StringBuilder();
  private final Thread reader;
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
  ChildLink(Child child, BooleanSupplier wanted) {
    this.child = child;
    this.wanted = wanted;
    this.reader = Threads.start("interpreter-output", () -> read(child.errors()));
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

  boolean hasOutputLeft() {
    return reader.isAlive();
  }

  void send(JsonNode message) {
    String line = message.toString();
    writer.execute(() -> child.send(line));
  }

  /** Hands a job's messages to a receiver, until the result is closed. */
  Cancellation.Registration listen(String job, Receiver receiver) {
    jobs.put(job, receiver);
    return () -> {
      jobs.remove(job);
      begun.remove(receiver);
    };
  }

  /** What was printed while no job ran. */
  String takeUnclaimed() {
    synchronized (unclaimed) {
      String text = unclaimed.toString();
      unclaimed.setLength(0);
      return text;
    }
  }

  private void read(InputStream pipe) {
    var wire = new Wire(new Utf8Sink(this::print), this::deliver);
    var bytes = new byte[1 << 16];
    try (pipe) {
      for (int length = pipe.read(bytes); length >= 0; length = pipe.read(bytes)) {
        wire.read(bytes, length);
      }
    } catch (IOException e) {
      // The child has died, which whoever waits for its answer will see.
    }
  }

  private void print(String text) {
    Receiver newest = begun.peekLast();
    if (newest != null) {
      newest.printed(text);
      return;
    }
    synchronized (unclaimed) {
      unclaimed.append(unclaimed.length() < MAX_UNCLAIMED ? text : "");
    }
  }

  private void deliver(JsonNode message) {
    Receiver receiver = jobs.get(message.path("job").asText());
    if (receiver == null) {
      return;
    }
    switch (message.path("type").asText()) {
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
