package dev.iagent.front.jupyter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.cell.CellRunner;
import dev.iagent.cell.render.Views;
import dev.iagent.front.jupyter.Channel.Incoming;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Json;
import dev.iagent.util.Lazy;
import dev.iagent.util.Text;
import io.github.spencerpark.jupyter.messages.MessageType;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;

/** Carries messages between the two halves of each widget: one on the page, and one in Python. */
final class Comms {
  /**
   * An open comm.
   *
   * @param cell the request of the cell that made it
   * @param isAlive false once its Python is gone
   */
  private record Comm(String target, Incoming cell, BooleanSupplier isAlive) {}

  private final Publisher iopub;
  private final Lazy<CellRunner> runner;
  private final Map<String, Comm> open = new ConcurrentHashMap<>();

  Comms(Publisher iopub, Lazy<CellRunner> runner) {
    this.iopub = iopub;
    this.runner = runner;
  }

  /** The content of the reply to a comm_info_request. */
  Map<String, Object> info(Incoming request) {
    String wanted = request.json().path("target_name").textValue();
    Map<String, Object> listed = new HashMap<>();
    open.forEach(
        (id, comm) -> {
          if ((wanted == null || wanted.equals(comm.target())) && comm.isAlive().getAsBoolean()) {
            listed.put(id, Map.of("target_name", comm.target()));
          }
        });
    return Map.of("status", "ok", "comms", listed);
  }

  /** Takes a message from the page, and waits for Python's callbacks. It never starts Python. */
  void receive(Incoming message, Cancellation cancellation) {
    JsonNode content = message.json();
    String id = content.path("comm_id").textValue();
    if (id == null) {
      return;
    }
    if (message.type().equals(MessageType.COMM_OPEN_COMMAND)) {
      add(content, message);
    }
    boolean closes = message.type().equals(MessageType.COMM_CLOSE_COMMAND);
    Comm comm = closes ? open.remove(id) : open.get(id);
    if (comm != null && comm.isAlive().getAsBoolean()) {
      deliver(message, content, comm.cell(), cancellation);
    } else if (comm != null && !closes) {
      open.remove(id);
      iopub.publish(
          message, MessageType.COMM_CLOSE_COMMAND, Map.of("comm_id", id, "data", Map.of()));
      if (comm.cell().type().equals(MessageType.EXECUTE_REQUEST)) {
        Text lost = Text.of("This widget was lost when Python ended. Run its cell again.");
        new CellScreen(outputsOf(comm.cell(), cancellation), false, 0)
            .show(Views.warning(runner.get().language().say(lost)));
      }
    }
  }

  /** Sends the outputs of a request, once the clients have room for them. */
  BiConsumer<MessageType<?>, Map<String, ?>> outputsOf(
      Incoming request, Cancellation cancellation) {
    return (type, content) -> {
      if (!request.flag("silent", false)) {
        iopub.awaitRoom(cancellation);
        iopub.publish(request, type, content);
      }
    };
  }

  /** The screen for a request, which is a cell's own or comes from one of its widgets. */
  WidgetScreen screen(
      Incoming request, Incoming cell, boolean canRedraw, int count, Cancellation cancellation) {
    return new WidgetScreen(
        request.id(),
        new CellScreen(outputsOf(cell, cancellation), canRedraw, count),
        new CellScreen(outputsOf(request, cancellation), /* canRedraw= */ false, count),
        (kind, message) -> {
          iopub.awaitRoom(cancellation);
          send(MessageType.getType(kind), message, request, cell);
        });
  }

  private void deliver(
      Incoming message, JsonNode content, Incoming cell, Cancellation cancellation) {
    String type = message.type().getName();
    ObjectNode whole = Json.object().put("msg_id", message.id()).put("msg_type", type);
    whole.set("header", whole.deepCopy().put("session", message.session()));
    whole.set("content", content);
    whole.set("metadata", Json.of(message.message().getNonNullMetadata()));
    message.buffers().forEach(whole.putArray("buffers")::add);
    try (var screen = screen(message, cell, /* canRedraw= */ true, 0, cancellation)) {
      runner.get().receive(whole, screen, cancellation);
    } catch (Throwable thrown) { // As in a cell.
      iopub.publish(
          cell, MessageType.PUBLISH_ERROR, Failure.output(thrown, runner.get().language()));
    }
  }

  private void send(MessageType<?> type, JsonNode message, Incoming parent, Incoming cell) {
    JsonNode content = message.path("content");
    if (type.equals(MessageType.COMM_OPEN_COMMAND)) {
      add(content, cell);
    } else if (type.equals(MessageType.COMM_CLOSE_COMMAND)) {
      open.remove(content.path("comm_id").asText());
    } else if (!type.equals(MessageType.COMM_MSG_COMMAND)) {
      return;
    }
    iopub.publish(
        parent,
        type,
        Verbatim.fieldsOf(content),
        Verbatim.fieldsOf(message.path("metadata")),
        message
            .path("buffers")
            .valueStream()
            .map(each -> Base64.getDecoder().decode(each.asText()))
            .toList());
  }

  private void add(JsonNode content, Incoming cell) {
    BooleanSupplier isAlive = runner.ifMade().map(CellRunner::pythonsLifetime).orElse(() -> false);
    open.put(
        content.path("comm_id").asText(),
        new Comm(content.path("target_name").asText(), cell, isAlive));
  }
}
