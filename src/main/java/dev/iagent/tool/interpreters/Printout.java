package dev.iagent.tool.interpreters;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Part;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Credentials;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.process.Capture;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one job prints and shows. It is kept as a tool's result; that of a cell or a hook goes
 * to the notebook too. Any thread may call it.
 */
final class Printout implements AutoCloseable {
  static final String NO_OUTPUT = "[no output]";
  private static final int MAX_FIGURES = 20;
  private static final int MAX_FIGURE_LENGTH = 2_700_000;
  private static final int MAX_STREAMED = 20_000_000;
  private static final int MAX_PENDING = 500_000;
  private static final int MAX_TURNS = 20;

  private record Piece(String stream, StringBuilder text) {}

  private final Capture kept;
  private final Secrets secrets;
  private final @Nullable Consumer<Event> notebook;
  private final List<Part.Image> images = new ArrayList<>();
  private final Map<String, Secrets.MaskingStream> streams = new LinkedHashMap<>();
  private final List<Piece> pending = new ArrayList<>();
  private int figures;
  private long streamed;
  private boolean midLine;
  private boolean closed;

  Printout(Capture kept, Secrets secrets, @Nullable Consumer<Event> notebook) {
    this.kept = kept;
    this.secrets = secrets;
    this.notebook = notebook;
  }

  synchronized void print(String stream, String text) {
    keep(text);
    if (notebook != null && !closed && streamed <= MAX_STREAMED) {
      streams
          .computeIfAbsent(stream, any -> secrets.masking(masked -> queue(stream, masked)))
          .accept(text);
      streamed += text.length();
      if (streamed > MAX_STREAMED) {
        remark(Text.of("it has printed {#0} character(s), so no more is shown", MAX_STREAMED));
      }
    }
  }

  /** Takes a variable that the code has set, which may be a key. */
  void learn(String name, String value) {
    Credentials.learnFromCode(name, value, secrets);
  }

  /** Code chooses the names in what it shows, so those are masked too. */
  JsonNode masked(JsonNode json) {
    if (json.isObject()) {
      ObjectNode safe = Json.object();
      json.forEachEntry((name, value) -> safe.set(secrets.mask(name), masked(value)));
      return safe;
    }
    return json.isArray()
        ? Json.array().addAll(json.valueStream().map(this::masked).toList())
        : Json.mapText(json, secrets::mask);
  }

  /** Each byte is read as a character, which is one of the ways in which a key is known. */
  private String maskedBuffer(JsonNode base64) {
    var bytes =
        new String(Base64.getMimeDecoder().decode(base64.asText()), StandardCharsets.ISO_8859_1);
    return Base64.getEncoder()
        .encodeToString(secrets.mask(bytes).getBytes(StandardCharsets.ISO_8859_1));
  }

  /** Adds text to the result alone, from the start of a line. */
  synchronized void say(String text) {
    if (!text.isEmpty()) {
      keep(midLine ? "\n" + text : text);
    }
  }

  /** Adds a line of our own. */
  synchronized void remark(Text words) {
    say("[" + words.english() + "]\n");
    emit(new Event.Remark(words.mapWords(secrets::mask)));
  }

  /** Takes the content of one of Jupyter's output messages, or a comm message with its parts. */
  synchronized void show(String kind, JsonNode content) {
    if (kind.equals("stream")) {
      print(content.path("name").asText(), content.path("text").asText());
      return;
    }
    if (kind.startsWith("comm_")) {
      ObjectNode message = Json.object();
      Stream.of("content", "metadata")
          .forEach(part -> message.set(part, masked(content.path(part))));
      content
          .path("buffers")
          .valueStream()
          .map(this::maskedBuffer)
          .forEach(message.putArray("buffers")::add);
      emit(new Event.CodeOutput(kind, message));
      return;
    }
    JsonNode data = content.path("data");
    Optional<String> picture = Stream.of("image/png", "image/jpeg").filter(data::has).findFirst();
    if (picture.isPresent()) {
      String base64 = data.path(picture.get()).asText().strip();
      if (base64.length() <= MAX_FIGURE_LENGTH && ++figures <= MAX_FIGURES) {
        images.add(new Part.Image(picture.get(), base64));
      }
    } else if (!kind.equals("update_display_data") && data.has("text/plain")) {
      say(data.path(data.has("text/markdown") ? "text/markdown" : "text/plain").asText() + "\n");
    }
    if (notebook != null) {
      emit(new Event.CodeOutput(kind, masked(content)));
    }
  }

  /** Shows what was printed since the last time. Jupyter drops messages that come too fast. */
  synchronized void flush() {
    if (notebook != null) {
      for (Piece piece : pending) {
        JsonNode content =
            Json.object().put("name", piece.stream()).put("text", piece.text().toString());
        notebook.accept(new Event.CodeOutput("stream", content));
      }
      pending.clear();
    }
  }

  /** Shows even what might have been the start of a key, since something else comes next. */
  synchronized void flushAll() {
    streams.values().forEach(Secrets.MaskingStream::close);
    flush();
  }

  @Override
  public synchronized void close() {
    flushAll();
    if (figures > MAX_FIGURES) {
      say(
          "[only %d figures are shown; %d more are not]"
              .formatted(MAX_FIGURES, figures - MAX_FIGURES));
    }
    closed = true;
    kept.close();
  }

  /** To be asked once it is closed. {@code failure} is a word for what went wrong. */
  synchronized ToolResult result(@Nullable Text failure) {
    String text = kept.text();
    if (text.isEmpty()) {
      text = images.isEmpty() ? NO_OUTPUT : "[" + Texts.count(images.size(), "figure") + "]";
    }
    return new ToolResult(
        failure == null, failure == null ? Text.of("done") : failure, text, images);
  }

  private void emit(Event event) {
    if (notebook != null && !closed) {
      flushAll();
      notebook.accept(event);
    }
  }

  private void keep(String text) {
    if (!text.isEmpty() && !closed) {
      kept.append(text);
      midLine = !text.endsWith("\n");
    }
  }

  // Streams that take many quick turns are gathered, each into its latest piece.
  private void queue(String stream, String text) {
    int last = pending.size() - 1;
    boolean goesOn = last >= 0 && pending.get(last).stream().equals(stream);
    if (!goesOn && pending.size() < MAX_TURNS) {
      pending.add(new Piece(stream, new StringBuilder()));
      last++;
      goesOn = true;
    }
    if (pending.get(goesOn ? last : last - 1).text().append(text).length() > MAX_PENDING) {
      flush();
    }
  }
}
