package dev.iagent.front.jupyter;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.cell.render.Output;
import dev.iagent.cell.render.Screen;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/**
 * The screen of a request whose code may use widgets. An Output widget takes all of a request's
 * outputs for a while, and cannot redraw them, so it is sent each piece of a trace once.
 */
final class WidgetScreen implements Screen, AutoCloseable {
  private final String requestId;
  private final CellScreen cell;
  private final CellScreen own;
  private final BiConsumer<String, JsonNode> comms;
  private final Set<String> capturing = ConcurrentHashMap.newKeySet();

  /** {@code cell} shows the trace while no widget takes it. {@code own} is the request's own. */
  WidgetScreen(
      String requestId, CellScreen cell, CellScreen own, BiConsumer<String, JsonNode> comms) {
    this.requestId = requestId;
    this.cell = cell;
    this.own = own;
    this.comms = comms;
  }

  @Override
  public void show(Output output) {
    forTrace().show(output);
  }

  @Override
  public Live open(Output first) {
    return forTrace().open(first);
  }

  @Override
  public void publish(String kind, JsonNode content) {
    if (!kind.startsWith("comm_")) {
      own.publish(kind, content);
      return;
    }
    String comm = content.at("/content/comm_id").asText();
    JsonNode taken = content.at("/content/data/state/msg_id");
    if (requestId.equals(taken.textValue())) {
      capturing.add(comm);
    } else if (taken.isTextual() || kind.equals("comm_close")) {
      capturing.remove(comm);
    }
    comms.accept(kind, content);
  }

  List<Map<String, Object>> payloads() {
    return own.payloads();
  }

  @Override
  public void close() {
    cell.close();
    own.close();
  }

  private CellScreen forTrace() {
    return capturing.isEmpty() ? cell : own;
  }
}
