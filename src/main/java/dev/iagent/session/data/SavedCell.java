package dev.iagent.session.data;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Part;
import dev.iagent.util.Credentials;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.TextFiles;
import dev.iagent.util.Texts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A cell of a notebook's file. */
public record SavedCell(String id, String type, String source, JsonNode outputs) {
  private static final int MAX_BYTES = 100_000_000;
  private static final int MAX_SOURCE = 10_000;
  private static final int MAX_OUTPUT = 1_500;
  private static final int MAX_PLOT_LENGTH = 2_700_000;
  private static final Pattern NOT_TEXT =
      Pattern.compile("\033\\[[\\d;]*m|data:image/[\\w+]+;base64,[\\w+/=]+");

  /** None if the file cannot be read. */
  static List<SavedCell> allIn(Path file) {
    try {
      return read(file, file.toString());
    } catch (IagentException e) {
      return List.of();
    }
  }

  /** The source of each code cell. {@code name} is the file's, as the user gave it. */
  public static List<String> codeIn(Path file, String name) {
    return read(file, name).stream()
        .filter(cell -> cell.type().equals("code"))
        .map(SavedCell::source)
        .toList();
  }

  private static List<SavedCell> read(Path file, String name) {
    JsonNode cells = Json.parseOrMissing(TextFiles.read(file, name, MAX_BYTES)).path("cells");
    if (!cells.isArray()) {
      throw new IagentException(
          "{0} is not a notebook.", "Open it in Jupyter to see what is wrong.", name);
    }
    return cells.valueStream().map(SavedCell::of).toList();
  }

  private static SavedCell of(JsonNode cell) {
    String type = cell.path("cell_type").asText();
    return new SavedCell(
        cell.path("id").asText(), type, joined(cell.path("source")), cell.path("outputs"));
  }

  /** As a model is shown it. */
  String text(int number, Secrets secrets) {
    // After a restart, the kernel does not know a key that a saved cell sets.
    String code = Credentials.spelledOutIn(source).mask(plain(source, secrets));
    String printed =
        outputs.valueStream().map(SavedCell::printed).collect(Collectors.joining("\n"));
    String output = Texts.cutMiddle(plain(printed, secrets).strip(), MAX_OUTPUT);
    return "[Cell %s, %s]\n%s\n".formatted(number, type, Texts.cutMiddle(code, MAX_SOURCE))
        + (output.isEmpty() ? "" : "[Its output]\n" + output + "\n");
  }

  /** The last first. */
  List<Part.Image> plots() {
    List<Part.Image> plots = new ArrayList<>();
    for (JsonNode output : outputs) {
      JsonNode data = output.path("data");
      String kind = data.has("image/png") ? "image/png" : "image/jpeg";
      String base64 = joined(data.path(kind)).replaceAll("\\s", "");
      if (data.has(kind) && base64.length() <= MAX_PLOT_LENGTH) {
        plots.add(0, new Part.Image(kind, base64));
      }
    }
    return plots;
  }

  private static String plain(String text, Secrets secrets) {
    return NOT_TEXT.matcher(secrets.mask(text)).replaceAll("");
  }

  private static String printed(JsonNode output) {
    if (output.has("ename")) {
      return output.path("ename").asText() + ": " + output.path("evalue").asText();
    }
    JsonNode data = output.path("data");
    String kind = data.has("text/markdown") ? "text/markdown" : "text/plain";
    return joined(output.has("text") ? output.path("text") : data.path(kind));
  }

  private static String joined(JsonNode lines) {
    return lines.isArray()
        ? lines.valueStream().map(JsonNode::asText).collect(Collectors.joining())
        : lines.asText();
  }
}
