package dev.iagent.tool.interpreters;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Event;
import dev.iagent.agent.RunContext;
import dev.iagent.util.Cancellation;
import dev.iagent.util.CancelledException;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.Threads;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The calls that one job's code has made to the kernel. Each is answered on a thread of its own.
 */
final class OpenCalls {
  private static final int MAX_DEPTH = 16;
  private static final int MAX_AT_ONCE = 1_000;
  private static final Executor THREADS =
      Executors.newCachedThreadPool(work -> Threads.unstarted("code-call", work));

  private final Callbacks callbacks;
  private final CallContext author;
  private final Secrets secrets;
  private final Supplier<JsonNode> newVariables;
  private final Map<String, Cancellation> open = new ConcurrentHashMap<>();
  private volatile boolean cancelled;
  private volatile Text lastRefusal = Text.NONE;
  private CompletableFuture<?> lastBegun = CompletableFuture.completedFuture(null);

  /** {@code newVariables} go with each answer, since the call may have set one. */
  OpenCalls(
      Callbacks callbacks, CallContext author, Secrets secrets, Supplier<JsonNode> newVariables) {
    this.newVariables = newVariables;
    this.callbacks = callbacks;
    this.author = author;
    this.secrets = secrets;
  }

  boolean isEmpty() {
    return open.isEmpty();
  }

  /** Begins on a call of the child's, which gets the answer. */
  void start(JsonNode call, ChildLink link) {
    var unused =
        start(
            call,
            answer -> {
              answer.set("variables", answer.has("value") ? newVariables.get() : null);
              link.send(answer.put("type", "answer").set("call", call.path("call")));
            });
  }

  /** Answers a request to the gateway, unless its client hangs up first. */
  void serve(JsonNode request, Cancellation hungUp, Consumer<ObjectNode> answers) {
    String id = UUID.randomUUID().toString();
    var over =
        start(Json.object().put("call", id).put("name", "http").set("arguments", request), answers);
    try (var unused = hungUp.onCancel(() -> cancel(id))) {
      over.join();
    }
  }

  /** The same words as a Text. They can be translated if code has only raised a refusal of ours. */
  Text asText(String words) {
    Text refusal = lastRefusal;
    return refusal.english().strip().equals(words) ? refusal : Text.verbatim(words);
  }

  /** {@code answers} takes any parts, and then the answer. */
  private CompletableFuture<?> start(JsonNode call, Consumer<ObjectNode> answers) {
    String id = call.path("call").asText();
    var cancellation = new Cancellation();
    open.put(id, cancellation);
    if (cancelled && !call.path("cleans_up").asBoolean()) {
      cancellation.cancel();
    }
    // What the user types for their own code is theirs to give it, key or not.
    UnaryOperator<String> masking =
        call.path("name").asText().equals("input") ? text -> text : secrets::mask;
    Consumer<JsonNode> send = fields -> answers.accept((ObjectNode) Json.mapText(fields, masking));
    // A recording tells equal requests apart by their order, so each begins before the next may.
    var begun = new CompletableFuture<Boolean>();
    CompletableFuture<?> turn = CompletableFuture.completedFuture(null);
    if (Set.of("llm", "agent").contains(call.path("name").asText())) {
      turn = lastBegun;
      lastBegun = begun;
    }
    RunContext context =
        author
            .run()
            .inCall(id, cancellation)
            .watchedBy(
                stamped -> {
                  if (stamped.event() instanceof Event.Header
                      || stamped.event() instanceof Event.CallStarted) {
                    begun.complete(true);
                  }
                });
    return turn.thenRunAsync(
        () -> {
          try {
            send.accept(answer(call, context, send));
          } finally {
            begun.complete(true);
            open.remove(id);
          }
        },
        THREADS);
  }

  void cancel(String id) {
    Optional.ofNullable(open.get(id)).ifPresent(Cancellation::cancel);
  }

  /** Those that come later are cancelled too, unless they are part of a clean-up. */
  void cancelAll() {
    cancelled = true;
    open.values().forEach(Cancellation::cancel);
  }

  /** Cancels the open calls, and interrupts whatever they are still waiting for. */
  void insist() {
    cancelAll();
    open.values().forEach(Cancellation::interrupt);
  }

  private JsonNode answer(JsonNode call, RunContext context, Consumer<JsonNode> send) {
    try {
      context.cancellation().throwIfCancelled();
      checkLimits(context);
      JsonNode value =
          callbacks.answer(
              call.path("name").asText(),
              call.path("arguments"),
              new CallContext(author.call(), context, author.offered()),
              part -> send.accept(Json.object().set("part", part)));
      context.cancellation().throwIfCancelled();
      return Json.object().set("value", value);
    } catch (CancelledException e) {
      return Json.object().put("cancelled", true);
    } catch (IagentException e) {
      lastRefusal = e.text().mapWords(secrets::mask);
      return Json.object().put("error", e.getMessage());
    } catch (RuntimeException | StackOverflowError e) {
      System.getLogger("dev.iagent").log(System.Logger.Level.ERROR, "A call from code broke.", e);
      return Json.object().put("error", "iagent failed unexpectedly: " + e + ".");
    }
  }

  private void checkLimits(RunContext context) {
    if (context.openCalls().size() > MAX_DEPTH) {
      throw new IagentException(
          "Calls are nested more than {0} deep.",
          "Look for a tool or a hook that leads back to itself.", MAX_DEPTH);
    }
    if (open.size() > MAX_AT_ONCE) {
      throw new IagentException(
          "Over {#0} call(s) are waiting at once.", "Make them in batches.", MAX_AT_ONCE);
    }
  }
}
