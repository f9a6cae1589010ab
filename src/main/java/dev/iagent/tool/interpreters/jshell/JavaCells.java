package dev.iagent.tool.interpreters.jshell;

import java.io.PrintStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.jshell.JShell;

/** Does the kernel's jobs in one JShell. */
final class JavaCells {
  private static final Duration STOP_PAUSE = Duration.ofMillis(50);

  private static final Pattern TIME = Pattern.compile("\\A(\\s*)%%?time\\b");

  private final KernelLink link = new KernelLink(this::work);
  private final StackTraces traces = new StackTraces();
  private final Engine engine = new Engine(traces::print);
  private final JShell shell =
      JShell.builder().executionEngine(engine, Map.of()).compilerOptions("-parameters").build();
  private final Imports imports = new Imports(shell);
  private final Snippets snippets = new Snippets(shell, engine, traces, link::isInterrupted);
  private final MarkedMethods marked = new MarkedMethods(shell, engine, snippets);
  private final Globals globals = new Globals(shell, engine, snippets);
  private final GatewayClients gateway = new GatewayClients(link);
  private final Set<String> jars = new HashSet<>();

  public static void main(String[] arguments) {
    PrintStream errors = System.err;
    try {
      new JavaCells().serve();
    } catch (Throwable e) {
      // Other threads would keep the process alive, and the kernel waiting.
      errors.println(e);
      Runtime.getRuntime().halt(1);
    }
  }

  private void serve() throws InterruptedException {
    Bridge.connect(link);

    imports.addUsual();
    new Thread(this::stopWhenInterrupted, "iagent-stop").start();
    StandardStreams.install(link);
    link.serve();
  }

  private Map<String, ?> work(KernelLink.Job job) {
    Notebook.takeVariables(job.request);
    try {
      return Map.of("value", answer(job));
    } catch (Failure failure) {
      return Map.of("error", failure.toJson());
    } finally {
      List<String> lost = job.ownThread == null ? engine.values.takeLost() : List.of();
      if (!lost.isEmpty()) {
        link.send(job, "lost", Map.of("names", String.join(", ", lost)));
      }
    }
  }

  private Object answer(KernelLink.Job job) {
    Fields request = job.request;
    gateway.offer(request.object("gateway"));
    if (job.type().equals("hook")) {
      return invoke(job, marked.hook(request));
    }
    if (job.type().equals("call")) {
      link.send(job, "text", Map.of("text", invoke(job, marked.call(request))));
      return Map.of();
    }
    if (job.type().equals("look")) {
      return invoke(job, () -> globals.look(request));
    }
    if (job.ownThread != null) {
      throw new Failure("busy", "Java is running a cell already.");
    }
    request.list("jars").stream()
        .map(String::valueOf)
        .filter(jars::add)
        .forEach(shell::addToClasspath);
    if (!job.type().equals("run")) {
      globals.declareNew();
    }
    return switch (job.type()) {
      case "check" -> globals.check(request);
      case "expressions" -> globals.report(request);
      case "copy" -> new StateCopy(shell, snippets).code();
      case "cell", "run" -> runCell(job);
      default -> new JavaTyping(shell, snippets).help(request);
    };
  }

  private Object runCell(KernelLink.Job job) {
    String code = job.request.text("code");
    Matcher timed = TIME.matcher(code);
    long before = engine.nanosRun();
    Object value =
        snippets.runCell(
            timed.replaceFirst("$1"),
            (int) job.request.number("count"),
            snippet -> {
              imports.giveWayTo(snippet);
              marked.takeNew(snippet).forEach(message -> link.send(job, "define", message));
              globals.declareNew();
            });
    if (timed.lookingAt()) {
      System.out.printf(Locale.ROOT, "Wall time: %.3f s%n", (engine.nanosRun() - before) / 1e9);
    }
    return value == null ? Map.of() : invoke(job, () -> showResult(value));
  }

  private Object showResult(Object value) {
    // A cell that ends with display(…) or System.out.printf(…) has shown all that it meant to.
    if (!(value instanceof PrintStream
        || (value instanceof String text && text.startsWith(Notebook.DISPLAY_ID)))) {
      link.show(
          "execute_result", Map.of("data", Rendering.of(value).forms(), "metadata", Map.of()));
    }
    return Map.of();
  }

  /** JShell can stop the user's code, but does one thing at a time. */
  private Object invoke(KernelLink.Job job, Callable<?> code) {
    Engine.Outcome outcome = job.ownThread == null ? engine.run(code) : Engine.Outcome.of(code);
    if (job.interrupted) {
      throw new Failure("interrupted", "");
    }
    return Objects.requireNonNull(snippets.valueOf(outcome));
  }

  // Again and again, since JShell ignores a stop that comes while it is still compiling.
  private void stopWhenInterrupted() {
    while (true) {
      LockSupport.parkNanos(STOP_PAUSE.toNanos());
      if (link.isInterrupted()) {
        shell.stop();
      }
    }
  }
}
