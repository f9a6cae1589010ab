package dev.iagent.tool.interpreters.jshell;

import dev.iagent.util.Threads;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Java's end of the protocol that {@code JobRunner} describes. It takes the process's own streams
 * for itself. A job that running code is waiting for gets a thread of its own.
 */
final class KernelLink {
  /** One request, from its arrival to its answer. */
  static final class Job {
    final Fields request;
    volatile boolean interrupted;
    volatile @Nullable Thread ownThread;

    Job(Fields request) {
      this.request = request;
    }

    String id() {
      return request.text("job");
    }

    String type() {
      return request.text("type");
    }
  }

  private static final InheritableThreadLocal<Job> OWN = new InheritableThreadLocal<>();

  private final BufferedReader requests =
      new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
  private final OutputStream wire = new FileOutputStream(FileDescriptor.err);
  private final PrintStream plain = new PrintStream(wire, true, StandardCharsets.UTF_8);
  private final Function<Job, Map<String, ?>> work;

  private final BlockingQueue<Job> forMain = new LinkedBlockingQueue<>();
  private final List<Job> running = new CopyOnWriteArrayList<>();
  private final Map<String, Job> unfinished = new ConcurrentHashMap<>();
  private final Map<String, BlockingQueue<Fields>> waiting = new ConcurrentHashMap<>();

  private final AtomicLong calls = new AtomicLong();
  private volatile @Nullable Job onMain;

  /** {@code work} does a job, and gives the fields of its "done" message. */
  KernelLink(Function<Job, Map<String, ?>> work) {
    this.work = work;
  }

  void serve() throws InterruptedException {
    new Thread(this::read, "iagent-requests").start();
    while (true) {
      Job job = forMain.take();
      onMain = job;
      run(job);
      onMain = null;
    }
  }

  /** Whether the job that JShell is running has been interrupted. */
  boolean isInterrupted() {
    Job job = onMain;
    return job != null && job.interrupted;
  }

  void send(Job job, String type, Map<String, ?> fields) {
    var message = new LinkedHashMap<String, Object>(fields);
    message.putAll(Map.of("type", type, "job", job.id()));
    send(message);
  }

  void send(Map<String, ?> message) {
    // Before the lock, since it may run the user's code.
    String json = JsonWriter.write(message);
    synchronized (this) {
      try {
        Pieces.write(json, wire);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Sends one of Jupyter's outputs to the cell whose code this is. */
  void show(String kind, Map<String, ?> content) {
    current().ifPresent(job -> send(job, "output", Map.of("kind", kind, "content", content)));
  }

  /** Collects what the kernel sends for one call or connection. */
  BlockingQueue<Fields> openInbox(String id) {
    return waiting.computeIfAbsent(id, any -> new LinkedBlockingQueue<>());
  }

  void closeInbox(String id) {
    waiting.remove(id);
  }

  /** Calls the kernel, and waits for its answer. */
  Fields call(String name, Map<String, ?> arguments) {
    Job job = current().orElse(null);
    if (job == null) {
      return Fields.of(Map.of("error", "No cell is running. Wait for this thread in the cell."));
    }
    String id = "java-" + calls.incrementAndGet();
    BlockingQueue<Fields> inbox = openInbox(id);
    try {
      send(job, "call", Map.of("call", id, "name", name, "arguments", arguments));
      return inbox.take();
    } catch (InterruptedException e) {
      send(job, "cancel", Map.of("call", id));
      Thread.currentThread().interrupt();
      return Fields.of(Map.of("cancelled", true));
    } finally {
      closeInbox(id);
    }
  }

  /**
   * The job that this thread's output belongs to. A thread from an earlier cell uses the running
   * cell, or its own if none is running.
   */
  private Optional<Job> current() {
    return Optional.ofNullable(OWN.get())
        .filter(job -> job.interrupted || running.contains(job))
        .or(() -> running.stream().filter(job -> !job.request.has("cursor")).findFirst())
        .or(() -> Optional.ofNullable(OWN.get()).filter(job -> job.type().equals("cell")));
  }

  private void run(Job job) {
    OWN.set(job);
    running.add(job);
    if (!job.request.has("cursor")) {
      send(job, "began", Map.of());
    }
    finish(job, work.apply(job));
  }

  private void finish(Job job, Map<String, ?> outcome) {
    running.remove(job);
    if (unfinished.remove(job.id()) != null) {
      send(job, "done", outcome);
    }
  }

  private void read() {
    requests.lines().map(JsonReader::read).map(Fields::of).forEach(this::accept);
    Runtime.getRuntime().halt(0); // The kernel is gone.
  }

  private void accept(Fields message) {
    switch (message.text("type")) {
      case "answer", "bytes" ->
          Optional.ofNullable(waiting.get(message.text("call")))
              .ifPresent(inbox -> inbox.add(message));
      case "interrupt" ->
          Optional.ofNullable(unfinished.get(message.text("job"))).ifPresent(this::interrupt);
      default -> start(new Job(message));
    }
  }

  private void start(Job job) {
    unfinished.put(job.id(), job);
    if (job.request.list("within").isEmpty() || running.isEmpty()) {
      forMain.add(job);
      return;
    }
    Thread thread = Threads.unstarted("job", () -> run(job));
    job.ownThread = thread;
    thread.start();
  }

  private void interrupt(Job job) {
    job.interrupted = true;
    Thread thread = job.ownThread;
    if (thread != null) {
      thread.interrupt();
      finish(job, Map.of());
    }
  }

  void print(String stream, String text) {
    // What is printed plainly counts as the newest job's standard output.
    if ((stream.equals("stdout") && running.size() == 1) || current().isEmpty()) {
      plain.print(text);
    } else {
      show("stream", Map.of("name", stream, "text", text));
    }
  }
}
