package dev.iagent.util;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A versioned JSON Lines format: a header line with its name and version, then one object a line.
 *
 * @param noun what users call such a file
 */
public record LineFormat(String name, int version, Text noun) {
  /** The most that is read, and so the most that is written. */
  public static final int MAX_BYTES = 250_000_000;

  private static final int MAX_NAMED = 5;
  private static final String ENTRY_START = "{\"type\":\"";

  public static void checkSize(Path file, long bytes) throws IOException {
    if (bytes > MAX_BYTES) {
      throw new FileSystemException(file.toString(), null, "it would be over 250 MB");
    }
  }

  public ObjectNode header() {
    return Json.object().put("format", name).put("version", version);
  }

  /** A file's first line, if the file can be read and is of this format. */
  public Optional<JsonNode> headerOf(Path file) {
    return start(file).flatMap(text -> text.strip().lines().findFirst()).flatMap(this::asHeader);
  }

  /** Whether a file is missing, blank or of this format, and so no loss to write over. */
  public boolean mayReplace(Path file) {
    return !Files.exists(file)
        || headerOf(file).isPresent()
        || (file.toFile().length() <= TextFiles.START_BYTES
            && start(file).filter(String::isBlank).isPresent());
  }

  /**
   * Checks the header, then hands each later line to {@code reader}, which may refuse one with an
   * {@link IagentException}. Blank lines are skipped. A line that a kill or a full disk has torn is
   * left out, and so are the later ones that make no sense without it.
   *
   * @return a warning that names the lines left out, if any were
   */
  public Optional<Text> read(String fileName, String text, Consumer<JsonNode> reader) {
    List<String> lines = text.lines().toList();
    int[] numbers = IntStream.range(0, lines.size()).filter(i -> !lines.get(i).isBlank()).toArray();
    checkHeader(fileName, numbers.length == 0 ? "" : lines.get(numbers[0]));
    Set<String> leftOut = new LinkedHashSet<>();
    for (int i = 1; i < numbers.length; i++) {
      String line = lines.get(numbers[i]);
      int number = numbers[i] + 1;
      Optional<JsonNode> entry = Json.parseObject(line);
      if (entry.isEmpty()) {
        entry = afterTear(line);
        if (entry.isEmpty() && !(i == numbers.length - 1 && isCutShort(line))) {
          throw damaged(fileName, number, Text.of("It is not a JSON object."));
        }
        leftOut.add("line " + number);
      }
      try {
        entry.ifPresent(reader);
      } catch (IagentException e) {
        if (leftOut.isEmpty()) {
          throw damaged(fileName, number, e.problem());
        }
        leftOut.add("line " + number);
      }
    }
    Text named = Text.someOf(List.copyOf(leftOut), MAX_NAMED);
    return leftOut.isEmpty()
        ? Optional.empty()
        : Optional.of(Text.of("A line of `{0}` is cut short. Left out: {1}.", fileName, named));
  }

  private static boolean isCutShort(String line) {
    return Json.endOfBrackets(line, 0) < 0;
  }

  /** The entry that follows a torn one on its line, as iagent 0.1 wrote it after a full disk. */
  private static Optional<JsonNode> afterTear(String line) {
    return IntStream.iterate(
            line.indexOf(ENTRY_START, 1), at -> at > 0, at -> line.indexOf(ENTRY_START, at + 1))
        .filter(at -> isCutShort(line.substring(0, at)))
        .mapToObj(at -> Json.parseObject(line.substring(at)))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private IagentException damaged(String fileName, int line, Text problem) {
    return new IagentException(
        "Line {0} of {1} is damaged. {2}",
        "Mend that line, or use another {3}.", line, fileName, problem, noun);
  }

  // Opening a pipe would wait for its other end.
  private static Optional<String> start(Path file) {
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try {
      return Optional.of(TextFiles.start(file));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private Optional<JsonNode> asHeader(String line) {
    return Json.parseObject(line)
        .filter(json -> json.path("format").asText().equals(name) && json.path("version").isInt());
  }

  private void checkHeader(String fileName, String line) {
    JsonNode header =
        asHeader(line)
            .orElseThrow(
                () ->
                    new IagentException(
                        "{0} is not an iagent {1}.",
                        "A {1} starts with the line {2}.", fileName, noun, header()));
    if (header.path("version").asInt() > version) {
      throw new IagentException(
          "{0} is a {1} of format version {2}, and this iagent reads up to version {3}.",
          "Upgrade to a newer iagent.", fileName, noun, header.path("version"), version);
    }
  }
}
