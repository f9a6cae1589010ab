package dev.iagent.tool.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import dev.iagent.util.Threads;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/** JSON-RPC with one server. No method blocks. A subclass carries the messages. */
abstract class Connection {
  static final int MAX_MESSAGE_BYTES = 16_000_000;
  static final Text TOO_LARGE = Text.of("It sent a message of over 16 MB.");
  private static final int METHOD_NOT_FOUND = -32601;

  private final Runnable onToolsChanged;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<String, CompletableFuture<JsonNode>> waiting = new ConcurrentHashMap<>();
  private final CompletableFuture<Text> ending = new CompletableFuture<>();

  Connection(Runnable onToolsChanged) {
    this.onToolsChanged = onToolsChanged;
  }

  /** Delivers a message. It may block until it is {@code unwanted}. */
  abstract void deliver(JsonNode message, Cancellation unwanted);

  abstract void close();

  /** Learns the version of the protocol that the handshake has settled on. */
  void agreeOn(String version) {}

  /** Sends a request, and gives its future result. Cancelling that tells the server to stop. */
  CompletableFuture<JsonNode> request(String method, JsonNode params) {
    long id = lastId.incrementAndGet();
    var result = new CompletableFuture<JsonNode>();
    waiting.put(Long.toString(id), result);
    var unused =
        result.whenComplete(
            (value, failure) -> {
              waiting.remove(Long.toString(id));
              // The protocol forbids cancelling the handshake.
              if (result.isCancelled() && !method.equals("initialize")) {
                var unusedDelivery =
                    tell("notifications/cancelled", Json.object().put("requestId", id));
              }
            });
    send(Json.object().put("id", id).put("method", method).set("params", params), result);
    return result;
  }

  /** Sends a notification, which is done once it is delivered. */
  CompletableFuture<JsonNode> tell(String method, JsonNode params) {
    var delivery = new CompletableFuture<JsonNode>();
    send(Json.object().put("method", method).set("params", params), delivery);
    return delivery;
  }

  /** Acts on what the server has sent, and says whether that was a message at all. */
  boolean receive(String text) {
    JsonNode message = Json.parseOrMissing(text);
    String method = message.path("method").asText();
    CompletableFuture<JsonNode> result = waiting.get(message.path("id").asText());
    if (method.equals("notifications/tools/list_changed")) {
      Threads.start("mcp", onToolsChanged);
    } else if (!method.isEmpty() && message.hasNonNull("id")) {
      send(reply(method).set("id", message.get("id")), new CompletableFuture<>());
    } else if (result != null && message.hasNonNull("error")) {
      String said = message.at("/error/message").asText("");
      result.completeExceptionally(
          fault(said.isEmpty() ? Text.of("It refused.") : Text.verbatim(said)));
    } else if (result != null && message.has("result")) {
      result.complete(message.get("result"));
    }
    return message.has("jsonrpc");
  }

  /**
   * Marks the connection as ended, and fails all waiting requests. Only the first reason is kept.
   */
  void end(Text why) {
    ending.complete(why);
    waiting.values().forEach(result -> result.completeExceptionally(fault(why)));
  }

  Optional<Text> ending() {
    return Optional.ofNullable(ending.getNow(null));
  }

  static IagentException fault(Text sentence) {
    return new IagentException(sentence, Text.NONE);
  }

  /** The next line of a message that has {@code soFar} bytes already; null at the end. */
  static @Nullable String readLine(BufferedSource source, long soFar) throws IOException {
    long room = Math.max(1, MAX_MESSAGE_BYTES - soFar);
    if (source.indexOf((byte) '\n', 0, room) < 0 && source.getBuffer().size() >= room) {
      throw fault(TOO_LARGE);
    }
    return source.readUtf8Line();
  }

  private static ObjectNode reply(String method) {
    JsonNode unknown =
        Json.object().put("code", METHOD_NOT_FOUND).put("message", "Method not found");
    return method.equals("ping")
        ? Json.object().set("result", Json.object())
        : Json.object().set("error", unknown);
  }

  private void send(ObjectNode message, CompletableFuture<JsonNode> outcome) {
    var unwanted = new Cancellation();
    var unused = outcome.whenComplete((value, failure) -> unwanted.cancel());
    ending().ifPresent(why -> outcome.completeExceptionally(fault(why)));
    // A server that has stopped reading must not block the caller.
    Threads.start(
        "mcp",
        () -> {
          try {
            unwanted.throwIfCancelled();
            deliver(message.put("jsonrpc", "2.0"), unwanted);
            if (!isRequest(message)) {
              outcome.complete(message);
            }
          } catch (RuntimeException e) {
            outcome.completeExceptionally(e);
          }
        });
  }

  static boolean isRequest(JsonNode message) {
    return message.has("id") && message.has("method");
  }
}
