package dev.iagent.tool.interpreters;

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
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * The kernel's end of the gateway's connections. A client connects to the child, because a sandbox
 * with no network has a loopback of its own, and the child passes on the bytes. A message with none
 * ends its connection, unless it only says that some pieces have been "taken".
 */
final class GatewayTunnel implements AutoCloseable {
  /**
   * Answers one request. {@code answers} takes its parts, and then a value or why there is none.
   * The value says whether the code is the user's, and an empty request asks only that. Another has
   * only a "notice" to show.
   */
  interface Handler {
    void serve(JsonNode request, Cancellation hungUp, Consumer<ObjectNode> answers);
  }

  private final GatewayAccess.Server server;
  private final Consumer<JsonNode> child;
  private final Handler handler;
  private final Map<String, RelayedSocket> connections = new ConcurrentHashMap<>();

  GatewayTunnel(GatewayAccess.Server server, Consumer<JsonNode> child, Handler handler) {
    this.server = server;
    this.child = child;
    this.handler = handler;
  }

  /** Takes what a client has sent to the child. */
  void received(JsonNode message) {
    String id = message.path("call").asText();
    if (message.has("taken")) {
      Optional.ofNullable(connections.get(id))
          .ifPresent(socket -> socket.taken(message.path("taken").asInt()));
    } else if (message.path("bytes").asText().isEmpty()) {
      Optional.ofNullable(connections.remove(id)).ifPresent(RelayedSocket::hangUp);
    } else {
      try {
        connections
            .computeIfAbsent(id, any -> open(id, message.path("own").asBoolean()))
            .receive(message.path("bytes").binaryValue());
      } catch (IOException e) {
        // The server has ended the connection, and has told the child so.
      }
    }
  }

  @Override
  public void close() {
    connections.values().forEach(RelayedSocket::hangUp);
  }

  private RelayedSocket open(String id, boolean isOwn) {
    var socket =
        new RelayedSocket(
            bytes ->
                child.accept(
                    Json.object().put("type", "bytes").put("call", id).put("bytes", bytes)));
    Threads.start("gateway", () -> server.serve(socket, isOwn, new Caller(handler, socket.hungUp)));
    return socket;
  }

  private record Caller(Handler handler, Cancellation hungUp) implements GatewayAccess.Caller {
    @Override
    public void askModel(JsonNode request, Consumer<JsonNode> parts) {
      JsonNode last = ask(request, parts);
      if (!last.has("value")) {
        throw new IagentException(
            Text.verbatim(last.path("error").asText("The cell was interrupted.")), Text.NONE);
      }
    }

    @Override
    public boolean isUsers() {
      return ask(Json.object(), part -> {}).path("value").asBoolean();
    }

    @Override
    public void notice(Text sentence) {
      ask(Json.object().set("notice", sentence.toJson()), part -> {});
    }

    private JsonNode ask(JsonNode request, Consumer<JsonNode> parts) {
      ObjectNode last = Json.object();
      handler.serve(
          request,
          hungUp,
          answer -> {
            if (answer.has("part")) {
              parts.accept(answer.path("part"));
            } else {
              last.setAll(answer);
            }
          });
      return last;
    }
  }
}
