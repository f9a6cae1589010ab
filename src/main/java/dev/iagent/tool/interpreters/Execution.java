package dev.iagent.tool.interpreters;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Cancellation;
import dev.iagent.util.CancelledException;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Stopwatch;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One job of an interpreter's: follows it to its end, stops it if need be, and says what became of
 * it.
 */
final class Execution implements ChildLink.Receiver {
  private static final Duration TICK = Duration.ofMillis(40);
  private static final Duration MOMENT = Duration.ofMillis(350);
  private static final String ALL_LOST =
      "its variables are lost, and the next call starts it again";

  private final String id = UUID.randomUUID().toString();
  private final String language;
  private final ChildLink link;
  private final Printout output;
  private final OpenCalls calls;
  private final Consumer<JsonNode> definitions;
  private final CountDownLatch answered = new CountDownLatch(1);
  private volatile JsonNode done = Json.object();
  private volatile @Nullable Failure failure;

  /**
   * Why a job did not end well.
   *
   * @param name the type of an exception, or a word such as "crashed"
   * @param traceback empty unless the code raised
   * @param shown whether it is among the job's outputs already
   */
  record Failure(String name, String message, List<String> traceback, boolean shown) {
    Failure(String name, String message) {
      this(name, message, List.of(), false);
    }

    String line() {
      return name + ": " + message;
    }
  }

  /** {@code definitions} takes each tool and hook that the code defines, and may refuse it. */
  Execution(
      String language,
      ChildLink link,
      Printout output,
      OpenCalls calls,
      Consumer<JsonNode> definitions) {
    this.language = language;
    this.link = link;
    this.output = output;
    this.calls = calls;
    this.definitions = definitions;
  }

  /**
   * Sends the request, and waits. If it is then not {@link #isAnswered answered}, the code did not
   * stop.
   *
   * @param timeout does not count the time for which the code waits for the kernel. Code that is
   *     interrupted gets as long again to stop, and with no timeout, until the user insists.
   */
  void run(ObjectNode request, @Nullable Duration timeout, RunContext context) {
    Cancellation cancellation = context.cancellation();
    try (var unused = link.listen(id, this)) {
      link.send(request.put("job", id));
      Duration busy = Duration.ZERO;
      while (!isOver()
          && !cancellation.isCancelled()
          && (timeout == null || busy.compareTo(timeout) < 0)) {
        Duration waited = waitBriefly();
        busy = calls.isEmpty() ? busy.plus(waited) : busy;
      }
      if (isOver() && isAnswered() && !cancellation.isCancelled()) {
        noteError(done.path("error"));
      } else if (!link.child().isAlive() && !cancellation.isCancelled()) {
        noteCrash();
      } else if (timeout == null || cancellation.isCancelled()) {
        stop("cancelled", "cancelled by the user", request, timeout, context);
      } else {
        stop(
            "timed out",
            "timed out after " + timeout.toSeconds() + " s",
            request,
            timeout,
            context);
      }
    }
  }

  boolean isAnswered() {
    return answered.getCount() == 0;
  }

  /** What a hook, a copy or a look-up gave. */
  JsonNode value() {
    return done.path("value");
  }

  /** The same, or else an error that {@code problem} words. */
  JsonNode valueOrThrow(Function<Failure, String> problem) {
    Failure failed = failure;
    if (failed != null) {
      throw new IagentException(problem.apply(failed), "");
    }
    return value();
  }

  Optional<Failure> failure() {
    return Optional.ofNullable(failure);
  }

  /** To be asked once the output is closed. */
  ToolResult result() {
    return output.result(failure().map(Failure::name).orElse(null));
  }

  @Override
  public void printed(String text) {
    output.print("stdout", text);
  }

  @Override
  public void received(JsonNode message) {
    switch (message.path("type").asText()) {
      case "text" -> output.say(message.path("text").asText());
      case "remark" -> output.remark(message.path("text").asText());
      case "output" -> output.show(message.path("kind").asText(), message.path("content"));
      case "define" -> define(message);
      case "setenv" -> output.learn(message.path("name").asText(), message.path("value").asText());
      case "call" -> {
        output.flushAll();
        calls.start(message, link);
      }
      case "cancel" -> calls.cancel(message.path("call").asText());
      case "done" -> {
        done = message;
        answered.countDown();
      }
      default -> {}
    }
  }

  private void define(JsonNode message) {
    try {
      definitions.accept(message);
    } catch (IagentException refusal) {
      failure = new Failure("not a tool", refusal.getMessage());
      output.say("[" + refusal.getMessage() + "]\n");
    }
  }

  /** A call that a thread has left open is waited for, so that its trace has a cell to be in. */
  private boolean isOver() {
    return (isAnswered() && calls.isEmpty()) || !link.child().isAlive();
  }

  private Duration waitBriefly() {
    var waiting = new Stopwatch();
    try {
      if (isAnswered()) {
        output.flush();
        Thread.sleep(1);
      } else if (!answered.await(TICK.toNanos(), TimeUnit.NANOSECONDS)) {
        output.flush();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancelledException();
    }
    return waiting.elapsed();
  }

  private void waitFor(Duration most, BooleanSupplier condition) {
    var waiting = new Stopwatch();
    while (!condition.getAsBoolean() && !waiting.isPast(most)) {
      waitBriefly();
    }
  }

  private void noteError(JsonNode error) {
    if (error.isObject()) {
      List<String> traceback = error.path("traceback").valueStream().map(JsonNode::asText).toList();
      failure =
          new Failure(
              error.path("name").asText(),
              error.path("message").asText(),
              traceback,
              error.path("shown").asBoolean());
      output.say(String.join("\n", traceback).replaceAll("\033\\[[\\d;]*m", ""));
    }
  }

  private void noteCrash() {
    calls.cancelAll();
    waitFor(MOMENT, () -> !link.hasOutputLeft() && calls.isEmpty());
    printed(link.takeUnclaimed());
    String cause =
        language
            + " ended with exit code "
            + link.child().exitCode().orElseThrow()
            + "; "
            + ALL_LOST;
    failure = new Failure("crashed", cause);
    output.say("[" + cause + "]\n");
  }

  private void stop(
      String summary,
      String cause,
      JsonNode request,
      @Nullable Duration timeout,
      RunContext context) {
    link.send(Json.object().put("type", "interrupt").put("job", id));
    calls.cancelAll();
    waitFor(MOMENT, this::isOver);
    var waiting = new Stopwatch();
    boolean told = false;
    // Nobody waits for an editor's help.
    while (!isOver()
        && !request.has("cursor")
        && !context.cancellation().isInsisted()
        && (timeout == null || !waiting.isPast(timeout))) {
      if (context.cancellation().isCancelled() && !told) {
        told = true;
        output.flushAll();
        context.notice(
            "Waiting for "
                + language
                + " to stop. A second interrupt ends it, and its variables are lost.");
      }
      waitBriefly();
    }
    calls.insist();
    noteError(done.path("error"));
    // A Python cell is told by its own traceback, or has caught the interrupt and ended well.
    if (isAnswered() && done.path("shows_interrupt").asBoolean()) {
      return;
    }
    failure = new Failure(summary, cause);
    output.remark(
        isAnswered()
            ? cause + "; the variables are kept"
            : cause + "; " + language + " did not stop and was ended, so " + ALL_LOST);
  }
}
