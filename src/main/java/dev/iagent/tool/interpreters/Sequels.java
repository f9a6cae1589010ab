package dev.iagent.tool.interpreters;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.RunContext;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Threads;
import dev.iagent.workspace.process.Capture;
import dev.iagent.workspace.process.Commands;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Receives what a process sends for cells that have already ended, as when a thread goes on
 * printing. A cell's sequel is the output that it gets after its end. It opens at the first such
 * message. It closes at an interrupt, or when another cell has begun and no call is open.
 */
final class Sequels implements ChildLink.Receiver {
  private static final String NO_CELL =
      "No cell is running. Wait for this thread or task in the cell.";

  /** A sequel that is open, and how many threads are handing it something. */
  private record Open(Execution execution, AtomicInteger users) {}

  private final ChildLink link;
  private final Supplier<Capture> captures;
  private final Secrets secrets;
  private final BiFunction<Printout, RunContext, Execution> executions;
  private final Map<String, Sequel> byJob = new HashMap<>();
  private final Map<String, Open> open = new HashMap<>();
  private volatile String lastCell = "";

  Sequels(
      ChildLink link, Commands commands, BiFunction<Printout, RunContext, Execution> executions) {
    this.link = link;
    this.captures = () -> commands.capture("", text -> {});
    this.secrets = commands.secrets();
    this.executions = executions;
  }

  /** Registers a user's cell as it begins. Messages from other jobs are ignored after their end. */
  synchronized void add(String job, Sequel sequel) {
    byJob.put(job, sequel);
    lastCell = job;
  }

  @Override
  public void received(JsonNode message) {
    if (!handTo(message.path("job").asText(), execution -> execution.received(message))
        && message.path("type").asText().equals("call")) {
      link.send(refusal().put("type", "answer").set("call", message.path("call")));
    }
  }

  /** A connection does not say which thread made it, so it counts as the last cell's. */
  @Override
  public void serve(JsonNode request, Cancellation hungUp, Consumer<ObjectNode> answers) {
    if (!handTo(lastCell, execution -> execution.serve(request, hungUp, answers))) {
      answers.accept(refusal());
    }
  }

  private boolean handTo(String job, Consumer<Execution> action) {
    Open sequel = enter(job);
    if (sequel == null) {
      return false;
    }
    try {
      action.accept(sequel.execution());
      return true;
    } finally {
      sequel.users().decrementAndGet();
    }
  }

  private synchronized @Nullable Open enter(String job) {
    Open sequel = byJob.containsKey(job) ? open.computeIfAbsent(job, this::start) : null;
    if (sequel != null) {
      sequel.users().incrementAndGet();
    }
    return sequel;
  }

  private @Nullable Open start(String job) {
    Sequel sequel = byJob.getOrDefault(job, Sequel.NONE);
    var opened = new CompletableFuture<@Nullable Open>();
    Threads.start(
        "sequel",
        () -> {
          try {
            sequel.run(context -> follow(job, context, opened::complete));
          } finally {
            opened.complete(null);
          }
        });
    return opened.join();
  }

  private void follow(String job, RunContext context, Consumer<Open> opened) {
    String after = lastCell;
    try (var output = new Printout(captures.get(), secrets, context::emit)) {
      var sequel = new Open(executions.apply(output, context), new AtomicInteger());
      opened.accept(sequel);
      sequel.execution().lingerUntil(() -> closes(job, sequel, after, context.cancellation()));
    }
  }

  private synchronized boolean closes(
      String job, Open sequel, String after, Cancellation cancellation) {
    boolean isQuiet = sequel.users().get() == 0 && !sequel.execution().hasCalls();
    return (cancellation.isCancelled()
            || !link.child().isAlive()
            || (isQuiet && !lastCell.equals(after)))
        && open.remove(job, sequel);
  }

  private static ObjectNode refusal() {
    return Json.object().put("error", NO_CELL);
  }
}
