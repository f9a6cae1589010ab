package dev.iagent.session.data;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Part;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Credentials;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.TextFiles;
import dev.iagent.util.Texts;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code @notebook} attaches: the cells above a task, as Jupyter last saved them. */
public final class CellsAbove {
  private static final int MAX_BYTES = 100_000_000;
  private static final int MAX_NOTEBOOKS = 200;
  private static final int MAX_SOURCE = 10_000;
  private static final int MAX_OUTPUT = 1_500;
  private static final int MAX_TEXT = 100_000;
  private static final int MAX_PLOTS = 4;
  private static final int MAX_PLOT_LENGTH = 2_700_000;
  private static final Pattern NOT_TEXT =
      Pattern.compile("\033\\[[\\d;]*m|data:image/[\\w+]+;base64,[\\w+/=]+");

  private final Path file;
  private final List<JsonNode> cells;
  private final boolean hasOwnCell;

  private CellsAbove(Path file, List<JsonNode> cells, boolean hasOwnCell) {
    this.file = file;
    this.cells = cells;
    this.hasOwnCell = hasOwnCell;
  }

  /**
   * Finds the notebook by the task's cell, since Jupyter does not tell a kernel of a new name.
   *
   * @param named the notebook that the kernel was started for, or empty
   * @param task as typed, by which the cell is known if the client gave no id
   */
  public static Optional<CellsAbove> find(
      Path folder, String named, @Nullable String cellId, String task, Cancellation cancellation) {
    String ownName = named.replaceFirst("(?s).*[/\\\\]", "");
    List<Path> files =
        new ArrayList<>(
            Io.get(
                "list " + folder,
                () ->
                    FileTree.list(
                        folder, each -> each.toString().endsWith(".ipynb"), MAX_NOTEBOOKS)));
    files.sort(
        Comparator.comparing((Path each) -> !FileNames.name(each).equals(ownName))
            .thenComparingLong(each -> -each.toFile().lastModified()));
    // Another notebook may well have a cell with the same words.
    boolean isNamed = !files.isEmpty() && FileNames.name(files.get(0)).equals(ownName);
    for (Path each : isNamed ? files.subList(0, 1) : files) {
      cancellation.throwIfCancelled();
      List<JsonNode> all = cellsIn(each);
      OptionalInt own = first(all, cell -> cell.path("id").asText().equals(cellId));
      if (own.isEmpty() && (cellId == null || isNamed)) {
        own =
            first(
                all,
                cell ->
                    cell.path("cell_type").asText().equals("code")
                        && joined(cell.path("source")).contains(task));
      }
      if (own.isPresent() || (isNamed && !all.isEmpty())) {
        return Optional.of(
            new CellsAbove(each, all.subList(0, own.orElse(all.size())), own.isPresent()));
      }
    }
    return Optional.empty();
  }

  /** Says what is attached, and how old it is. */
  public String describe(boolean withAge) {
    String which =
        hasOwnCell
            ? "the " + Texts.count(cells.size(), "cell") + " above"
            : "all " + Texts.count(cells.size(), "cell") + ", since this one is not saved yet,";
    return "Attached %s from `%s` as it was saved%s. Save the notebook to attach later changes."
        .formatted(which, FileNames.name(file), withAge ? " " + age() : "");
  }

  /** The sources alone, since outputs change whenever the notebook is run. */
  public String sources() {
    return cells.stream()
        .map(cell -> joined(cell.path("source")))
        .collect(Collectors.joining("\n"));
  }

  /** Of a long notebook, the nearest cells and plots. */
  public List<Part> parts(Secrets secrets) {
    Deque<String> texts = new ArrayDeque<>();
    Deque<Part> plots = new ArrayDeque<>();
    int length = 0;
    int number = cells.size();
    for (; number > 0 && length < MAX_TEXT; number--) {
      JsonNode cell = cells.get(number - 1);
      texts.addFirst(text(cell, number, secrets));
      length += texts.getFirst().length();
      for (Part.Image plot : plotsIn(cell)) {
        if (plots.size() < 2 * MAX_PLOTS) {
          plots.addFirst(plot);
          plots.addFirst(new Part.Text("[A plot from cell " + number + "]"));
        }
      }
    }
    String head =
        "[The user's notebook, above this task"
            + (number > 0 ? ", without its first " + Texts.count(number, "cell") : "")
            + "]\n";
    return Stream.concat(
            Stream.of(new Part.Text(head + String.join("\n", texts) + "[End of the notebook]")),
            plots.stream())
        .toList();
  }

  private static String text(JsonNode cell, int number, Secrets secrets) {
    String written = joined(cell.path("source"));
    // After a restart, the kernel does not know a key that a saved cell sets.
    String source = Credentials.spelledOutIn(written).mask(plain(written, secrets));
    String output =
        plain(
                cell.path("outputs")
                    .valueStream()
                    .map(CellsAbove::output)
                    .collect(Collectors.joining("\n")),
                secrets)
            .strip();
    return "[Cell %s, %s]\n%s\n%s"
        .formatted(
            number,
            cell.path("cell_type").asText(),
            Texts.cutMiddle(source, MAX_SOURCE),
            output.isEmpty() ? "" : "[Its output]\n" + Texts.cutMiddle(output, MAX_OUTPUT) + "\n");
  }

  private static String plain(String text, Secrets secrets) {
    return NOT_TEXT.matcher(secrets.mask(text)).replaceAll("");
  }

  private static String output(JsonNode output) {
    if (output.has("ename")) {
      return output.path("ename").asText() + ": " + output.path("evalue").asText();
    }
    JsonNode data = output.path("data");
    return joined(
        output.has("text")
            ? output.path("text")
            : data.path(data.has("text/markdown") ? "text/markdown" : "text/plain"));
  }

  /** The last first. */
  private static List<Part.Image> plotsIn(JsonNode cell) {
    List<Part.Image> plots = new ArrayList<>();
    for (JsonNode output : cell.path("outputs")) {
      Stream.of("image/png", "image/jpeg")
          .filter(output.path("data")::has)
          .limit(1)
          .map(
              type ->
                  new Part.Image(
                      type, joined(output.path("data").path(type)).replaceAll("\\s", "")))
          .filter(plot -> plot.base64().length() <= MAX_PLOT_LENGTH)
          .forEach(plot -> plots.add(0, plot));
    }
    return plots;
  }

  private String age() {
    long seconds = Math.max(0, (System.currentTimeMillis() - file.toFile().lastModified()) / 1000);
    return (seconds < 120
            ? Texts.count(seconds, "second")
            : seconds < 7_200
                ? Texts.count(seconds / 60, "minute")
                : seconds < 172_800
                    ? Texts.count(seconds / 3_600, "hour")
                    : Texts.count(seconds / 86_400, "day"))
        + " ago";
  }

  private static OptionalInt first(List<JsonNode> cells, Predicate<JsonNode> test) {
    return IntStream.range(0, cells.size()).filter(i -> test.test(cells.get(i))).findFirst();
  }

  private static List<JsonNode> cellsIn(Path file) {
    try {
      return Json.parseOrMissing(TextFiles.read(file, file.toString(), MAX_BYTES))
          .path("cells")
          .valueStream()
          .toList();
    } catch (IagentException e) {
      return List.of();
    }
  }

  private static String joined(JsonNode lines) {
    return lines.isArray()
        ? lines.valueStream().map(JsonNode::asText).collect(Collectors.joining())
        : lines.asText();
  }
}
