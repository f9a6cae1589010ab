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
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import dev.iagent.workspace.process.Redraws;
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
final class Execution implements ChildLink.Job {
  private static final Duration TICK = Duration.ofMillis(40);
  private static final Duration MOMENT = Duration.ofMillis(350);
  private static final Text ALL_LOST =
      Text.of("its variables are lost, and the next call starts it again");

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
   * Why a job did not end well. It holds no key.
   *
   * @param name the type of an exception, or a word such as "crashed"
   * @param traceback empty unless the code raised
   * @param shown whether it is among the job's outputs already
   */
  record Failure(Text name, Text message, List<String> traceback, boolean shown) {
    Failure(@Template String name, Text message) {
      this(Text.of(name), message, List.of(), false);
    }

    Text line() {
      return Text.of("{0}: {1}", name, message);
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
        noteError();
      } else if (!link.child().isAlive() && !cancellation.isCancelled()) {
        noteCrash();
      } else if (timeout == null || cancellation.isCancelled()) {
        stop(new Failure("cancelled", Text.of("cancelled by the user")), request, timeout, context);
      } else {
        Text cause = Text.of("timed out after {0} s", timeout.toSeconds());
        stop(new Failure("timed out", cause), request, timeout, context);
      }
    }
  }

  /** Takes a finished job's messages for a while, and then stops the calls that are still open. */
  void lingerUntil(BooleanSupplier isEnough) {
    while (!isEnough.getAsBoolean()) {
      waitBriefly();
    }
    calls.cancelAll();
    waitFor(MOMENT, calls::isEmpty);
    calls.insist();
    waitFor(MOMENT, calls::isEmpty);
  }

  String id() {
    return id;
  }

  boolean hasCalls() {
    return !calls.isEmpty();
  }

  @Override
  public boolean isAnswered() {
    return answered.getCount() == 0;
  }

  /** What a hook, a copy or a look-up gave. */
  JsonNode value() {
    return done.path("value");
  }

  /** The same, or else an error that {@code problem} words. */
  JsonNode valueOrThrow(Function<Failure, Text> problem) {
    Failure failed = failure;
    if (failed != null) {
      throw new IagentException(problem.apply(failed), Text.NONE);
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
      case "no_ipython" ->
          output.remark(
              Text.of(
                  "This Python has no IPython. With it, cells get tables and charts, `display`, magics and Tab. To add it, run `%pip install ipython`."));
      case "lost" ->
          output.remark(
              Text.of(
                  "a declaration changed, so these variables are lost until their cells run again: {0}",
                  message.path("names").asText()));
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

  @Override
  public void serve(JsonNode request, Cancellation hungUp, Consumer<ObjectNode> answers) {
    output.flushAll();
    calls.serve(request, hungUp, answers);
  }

  private void define(JsonNode message) {
    try {
      definitions.accept(message);
    } catch (IagentException refusal) {
      failure = new Failure("not a tool", refusal.text());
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

  private void noteError() {
    JsonNode error = output.masked(done.path("error"));
    if (error.isObject()) {
      List<String> traceback = error.path("traceback").valueStream().map(JsonNode::asText).toList();
      failure =
          new Failure(
              Text.verbatim(error.path("name").asText()),
              calls.asText(error.path("message").asText()),
              traceback,
              error.path("shown").asBoolean());
      output.say(Redraws.withoutColours(String.join("\n", traceback)));
    }
  }

  private void noteCrash() {
    calls.cancelAll();
    waitFor(MOMENT, () -> !link.hasOutputLeft() && calls.isEmpty());
    printed(link.takeUnclaimed());
    Text cause =
        Text.of(
            "{0} ended with exit code {1}; {2}",
            language, link.child().exitCode().orElseThrow(), ALL_LOST);
    failure = new Failure("crashed", cause);
    output.say("[" + cause.english() + "]\n");
  }

  private void stop(
      Failure cause, JsonNode request, @Nullable Duration timeout, RunContext context) {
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
            "Waiting for {0} to stop. A second interrupt ends it, and its variables are lost.",
            language);
      }
      waitBriefly();
    }
    calls.insist();
    noteError();
    // A Python cell is told by its own traceback, or has caught the interrupt and ended well.
    if (isAnswered() && done.path("shows_interrupt").asBoolean()) {
      return;
    }
    failure = cause;
    output.remark(
        isAnswered()
            ? Text.of("{0}; the variables are kept", cause.message())
            : Text.of(
                "{0}; {1} did not stop and was ended, so {2}",
                cause.message(), language, ALL_LOST));
  }
}
