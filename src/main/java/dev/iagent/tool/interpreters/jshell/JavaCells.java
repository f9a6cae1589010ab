package dev.iagent.tool.interpreters.jshell;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.util.Json;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import jdk.jshell.JShell;

/** Does the kernel's jobs in one JShell. */
final class JavaCells {
  private static final Duration STOP_PAUSE = Duration.ofMillis(50);
  private static final List<String> IMPORTS =
      List.of(
          "java.io.*",
          "java.math.*",
          "java.nio.file.*",
          "java.time.*",
          "java.util.*",
          "java.util.function.*",
          "java.util.stream.*",
          Tool.class.getName(),
          BeforeTool.class.getName(),
          AfterTool.class.getName(),
          "static " + Bridge.class.getName() + ".variables",
          "static " + Notebook.class.getName() + ".*");

  private final KernelLink link = new KernelLink(this::work, Bridge::setVariables);
  private final Engine engine = new Engine();
  private final JShell shell =
      JShell.builder().executionEngine(engine, Map.of()).compilerOptions("-parameters").build();
  private final Snippets snippets = new Snippets(shell, link::isInterrupted);
  private final MarkedMethods marked = new MarkedMethods(shell, engine, snippets);
  private final Set<String> jars = new HashSet<>();

  /** The one argument says whether to listen for the gateway. */
  public static void main(String[] arguments) {
    PrintStream errors = System.err;
    try {
      new JavaCells().serve(Boolean.parseBoolean(arguments[0]));
    } catch (Throwable e) {
      // Other threads would keep the process alive, and the kernel waiting.
      errors.println(e);
      Runtime.getRuntime().halt(1);
    }
  }

  private void serve(boolean hasGateway) throws InterruptedException, IOException {
    Bridge.connect(link);
    if (hasGateway) {
      GatewayRelay.listen(link);
    }
    IMPORTS.forEach(name -> shell.eval("import " + name + ";"));
    new Thread(this::stopWhenInterrupted, "iagent-stop").start();
    link.serve();
  }

  private ObjectNode work(KernelLink.Job job) {
    Bridge.setVariables(job.request);
    try {
      return Json.object().set("value", answer(job));
    } catch (Snippets.Failure failure) {
      return Json.object().set("error", failure.toJson());
    }
  }

  private JsonNode answer(KernelLink.Job job) {
    JsonNode request = job.request;
    if (job.type().equals("hook")) {
      return Json.parseOrMissing(invoke(job, marked.hook(request)));
    }
    if (job.type().equals("call")) {
      link.send(job, "text", Json.object().put("text", invoke(job, marked.call(request))));
      return Json.object();
    }
    if (job.ownThread != null) {
      throw new Snippets.Failure("busy", "Java is running a cell already.");
    }
    request
        .path("jars")
        .valueStream()
        .map(JsonNode::asText)
        .filter(jars::add)
        .forEach(shell::addToClasspath);
    return switch (job.type()) {
      case "copy" -> TextNode.valueOf(new StateCopy(shell, snippets).code());
      case "cell", "run" -> runCell(job);
      default -> new JavaTyping(shell).help(request);
    };
  }

  private JsonNode runCell(KernelLink.Job job) {
    String value =
        snippets.runCell(
            job.request.path("code").asText(),
            job.request.path("count").asInt(),
            snippet ->
                marked.takeNew(snippet).forEach(message -> link.send(job, "define", message)));
    if (!value.isEmpty()) {
      ObjectNode output = Json.object().put("kind", "execute_result");
      output
          .putObject("content")
          .<ObjectNode>set("metadata", Json.object())
          .putObject("data")
          .put("text/plain", value);
      link.send(job, "output", output);
    }
    return Json.object();
  }

  /** JShell can stop a call and name its lines, but does one thing at a time. */
  private String invoke(KernelLink.Job job, Callable<String> call) {
    if (job.ownThread == null) {
      snippets.runStatement(Bridge.snippetFor(call));
      return Bridge.result;
    }
    try {
      return call.call();
    } catch (Exception e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new Snippets.Failure(cause.getClass().getSimpleName(), cause.toString());
    }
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
