package dev.iagent.front.jupyter;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.cell.render.Output;
import dev.iagent.cell.render.Screen;
import io.github.spencerpark.jupyter.messages.MessageType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** Turns one cell's outputs into display messages. */
final class CellScreen implements Screen, AutoCloseable {
  private static final Set<String> OUTPUTS =
      Set.of(
          "stream",
          "display_data",
          "update_display_data",
          "execute_result",
          "clear_output",
          "error");

  private final BiConsumer<MessageType<?>, Map<String, ?>> publish;
  private final boolean canRedraw;
  private final int count;
  private final List<Map<String, Object>> payloads = new ArrayList<>();
  private final Set<Display> unfinished = new LinkedHashSet<>();

  CellScreen(BiConsumer<MessageType<?>, Map<String, ?>> publish, boolean canRedraw, int count) {
    this.count = count;
    this.publish = publish;
    this.canRedraw = canRedraw;
  }

  @Override
  public synchronized void show(Output output) {
    send(MessageType.PUBLISH_DISPLAY_DATA, output, Map.of());
  }

  @Override
  public synchronized Live open(Output first) {
    var display = new Display(first);
    unfinished.add(display);
    if (canRedraw) {
      send(MessageType.PUBLISH_DISPLAY_DATA, first, display.address);
    }
    return display;
  }

  @Override
  public synchronized void publish(String kind, JsonNode content) {
    Map<String, Object> fields = Verbatim.fieldsOf(content);
    if (kind.equals("payload")) {
      payloads.add(fields);
    } else if (OUTPUTS.contains(kind)) {
      if (kind.equals("execute_result")) {
        fields.put("execution_count", count);
      }
      publish.accept(MessageType.getType(kind), fields);
    }
  }

  /** What the cell's reply is to carry, such as a page of help. */
  synchronized List<Map<String, Object>> payloads() {
    return List.copyOf(payloads);
  }

  /** Shows the latest form of whatever the cell left open. */
  @Override
  public synchronized void close() {
    List.copyOf(unfinished).forEach(display -> display.close(display.latest));
  }

  private void send(MessageType<?> type, Output output, Map<String, String> address) {
    var data =
        Map.of("text/html", Verbatim.of(output.html()), "text/plain", Verbatim.of(output.text()));
    publish.accept(type, Map.of("data", data, "metadata", Map.of(), "transient", address));
  }

  private final class Display implements Live {
    private final Map<String, String> address = Map.of("display_id", Channel.newId());
    private Output latest;
    private Output drawn;

    Display(Output first) {
      latest = first;
      drawn = first;
    }

    @Override
    public void update(Output output) {
      synchronized (CellScreen.this) {
        latest = output;
        if (canRedraw && unfinished.contains(this)) {
          redraw(output);
        }
      }
    }

    @Override
    public void close(Output last) {
      synchronized (CellScreen.this) {
        if (!unfinished.remove(this)) {
          return;
        }
        if (canRedraw) {
          redraw(last);
        } else {
          show(last);
        }
      }
    }

    // A redraw folds whatever the reader has unfolded, so it is not done for nothing.
    private void redraw(Output output) {
      if (!output.equals(drawn)) {
        drawn = output;
        send(MessageType.PUBLISH_UPDATE_DISPLAY_DATA, output, address);
      }
    }
  }
}
