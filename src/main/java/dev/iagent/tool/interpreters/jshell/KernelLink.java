package dev.iagent.tool.interpreters.jshell;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.tool.interpreters.Wire;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Json;
import dev.iagent.util.Threads;
import dev.iagent.util.Utf8Sink;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Java's end of the protocol that {@code Interpreter} describes. It takes the standard streams for
 * itself. A job that running code is waiting for gets a thread of its own.
 */
final class KernelLink {
  /** One request, from its arrival to its answer. */
  static final class Job {
    final JsonNode request;
    volatile boolean interrupted;
    volatile @Nullable Thread ownThread;

    Job(JsonNode request) {
      this.request = request;
    }

    String id() {
      return request.path("job").asText();
    }

    String type() {
      return request.path("type").asText();
    }
  }

  /** The kernel did not answer a call, for this reason. */
  static final class Refused extends RuntimeException {
    Refused(String reason) {
      super(reason);
    }
  }

  private static final InheritableThreadLocal<Job> OWN = new InheritableThreadLocal<>();

  private final BufferedReader requests =
      new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
  private final OutputStream wire = new FileOutputStream(FileDescriptor.err);
  private final Function<Job, ObjectNode> work;
  private final Consumer<JsonNode> setVariables;
  private final BlockingQueue<Job> forMain = new LinkedBlockingQueue<>();
  private final List<Job> running = new CopyOnWriteArrayList<>();
  private final Map<String, Job> unfinished = new ConcurrentHashMap<>();
  private final Map<String, BlockingQueue<JsonNode>> waiting = new ConcurrentHashMap<>();

  private final AtomicLong calls = new AtomicLong();
  private volatile @Nullable Job onMain;

  /** {@code work} does a job, and gives the fields of its "done" message. */
  KernelLink(Function<Job, ObjectNode> work, Consumer<JsonNode> setVariables) {
    this.setVariables = setVariables;
    this.work = work;
  }

  void serve() throws InterruptedException {
    System.setIn(InputStream.nullInputStream());
    System.setOut(stream("stdout"));
    System.setErr(stream("stderr"));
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

  void send(Job job, String type, ObjectNode fields) {
    synchronized (wire) {
      Io.run(
          "answer the kernel",
          () -> Wire.write(fields.put("type", type).put("job", job.id()), wire));
    }
  }

  /** Calls the kernel, and waits for its answer. */
  JsonNode call(String name, JsonNode arguments, Consumer<JsonNode> parts) {
    Job job =
        current()
            .orElseThrow(
                () -> new Refused("No cell is running. Wait for this thread in the cell."));
    String id = "java-" + calls.incrementAndGet();
    var inbox = new LinkedBlockingQueue<JsonNode>();
    waiting.put(id, inbox);
    try {
      send(
          job, "call", Json.object().put("call", id).put("name", name).set("arguments", arguments));
      JsonNode answer = inbox.take();
      for (; answer.has("part"); answer = inbox.take()) {
        parts.accept(answer.path("part"));
      }
      if (answer.has("error")) {
        throw new Refused(answer.path("error").asText());
      }
      if (answer.has("value")) {
        setVariables.accept(answer);
        return answer.path("value");
      }
    } catch (InterruptedException e) {
      send(job, "cancel", Json.object().put("call", id));
      Thread.currentThread().interrupt();
    } catch (IagentException e) {
      send(job, "cancel", Json.object().put("call", id));
      throw e;
    } finally {
      waiting.remove(id);
    }
    throw new CancellationException("The call was interrupted.");
  }

  /** What an earlier cell left running joins the present one. */
  private Optional<Job> current() {
    return Optional.ofNullable(OWN.get())
        .filter(job -> job.interrupted || running.contains(job))
        .or(() -> running.stream().findFirst());
  }

  private void run(Job job) {
    OWN.set(job);
    running.add(job);
    send(job, "began", Json.object());
    finish(job, work.apply(job));
  }

  private void finish(Job job, ObjectNode outcome) {
    running.remove(job);
    if (unfinished.remove(job.id()) != null) {
      send(job, "done", outcome);
    }
  }

  private void read() {
    requests.lines().flatMap(line -> Json.parseObject(line).stream()).forEach(this::accept);
    Runtime.getRuntime().halt(0); // The kernel is gone.
  }

  private void accept(JsonNode message) {
    switch (message.path("type").asText()) {
      case "answer" ->
          Optional.ofNullable(waiting.get(message.path("call").asText()))
              .ifPresent(inbox -> inbox.add(message));
      case "interrupt" ->
          Optional.ofNullable(unfinished.get(message.path("job").asText()))
              .ifPresent(this::interrupt);
      default -> start(new Job(message));
    }
  }

  private void start(Job job) {
    unfinished.put(job.id(), job);
    if (job.request.path("within").isEmpty() || running.isEmpty()) {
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
      finish(job, Json.object());
    }
  }

  private PrintStream stream(String name) {
    return new PrintStream(new Utf8Sink(text -> print(name, text)), true, StandardCharsets.UTF_8);
  }

  private void print(String stream, String text) {
    // What is printed plainly counts as the newest job's standard output.
    Job job = stream.equals("stdout") && running.size() == 1 ? null : current().orElse(null);
    if (job == null) {
      Io.run("print", () -> wire.write(text.getBytes(StandardCharsets.UTF_8)));
    } else {
      JsonNode content = Json.object().put("name", stream).put("text", text);
      send(job, "output", Json.object().put("kind", "stream").set("content", content));
    }
  }
}
