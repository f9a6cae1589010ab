package dev.iagent.session.data;

import dev.iagent.agent.Part;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Io;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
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
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What {@code @notebook} attaches: the cells above a task, as Jupyter last saved them. */
public record CellsAbove(Path file, List<SavedCell> cells, boolean hasOwnCell) {

  private static final int MAX_NOTEBOOKS = 200;

  private static final int MAX_TEXT = 100_000;
  private static final int MAX_PLOTS = 4;

  /**
   * Finds the notebook by the task's cell, since Jupyter does not tell a kernel of a new name.
   *
   * @param named the notebook that the kernel was started for, or empty
   * @param task as typed, by which the cell is known if the client gave no id
   */
  public static Optional<CellsAbove> find(
      Path folder, String named, @Nullable String cellId, String task, Cancellation cancellation) {
    String ownName = named.replaceFirst("(?s).*[/\\\\]", "");
    Predicate<Path> isNotebook = each -> each.toString().endsWith(".ipynb");
    List<Path> files = new ArrayList<>();
    Io.run(
        Text.of("list {0}", folder),
        () -> files.addAll(FileTree.list(folder, isNotebook, MAX_NOTEBOOKS)));
    files.sort(
        Comparator.comparing((Path each) -> !FileNames.name(each).equals(ownName))
            .thenComparingLong(each -> -each.toFile().lastModified()));
    // Another notebook may well have a cell with the same words.
    boolean isNamed = !files.isEmpty() && FileNames.name(files.get(0)).equals(ownName);
    for (Path each : isNamed ? files.subList(0, 1) : files) {
      cancellation.throwIfCancelled();
      List<SavedCell> all = SavedCell.allIn(each);
      OptionalInt own = first(all, cell -> cell.id().equals(cellId));
      if (own.isEmpty() && (cellId == null || isNamed)) {
        own = first(all, cell -> cell.type().equals("code") && cell.source().contains(task));
      }
      if (own.isPresent() || (isNamed && !all.isEmpty())) {
        return Optional.of(
            new CellsAbove(each, all.subList(0, own.orElse(all.size())), own.isPresent()));
      }
    }
    return Optional.empty();
  }

  /** Says what is attached, and how old it is. */
  public Text describe(boolean withAge) {
    return Text.of(
            hasOwnCell
                ? "Attached the {#0} cell(s) above from `{1}` {2}."
                : "Attached all {#0} cell(s), since this one is not saved yet, from `{1}` {2}.",
            cells.size(),
            FileNames.name(file),
            withAge ? Text.of("as it was saved {0}", age()) : Text.of("as it was saved"))
        .then(Text.of("Save the notebook to attach later changes."));
  }

  /** The sources alone, since outputs change whenever the notebook is run. */
  public String sources() {
    return cells.stream().map(SavedCell::source).collect(Collectors.joining("\n"));
  }

  /** Of a long notebook, the nearest cells and plots. */
  public List<Part> parts(Secrets secrets) {
    Deque<String> texts = new ArrayDeque<>();
    Deque<Part> parts = new ArrayDeque<>();
    int length = 0;
    int number = cells.size();
    for (; number > 0 && length < MAX_TEXT; number--) {
      SavedCell cell = cells.get(number - 1);
      texts.addFirst(cell.text(number, secrets));
      length += texts.getFirst().length();
      for (Part.Image plot : cell.plots()) {
        if (parts.size() < 2 * MAX_PLOTS) {
          parts.addFirst(plot);
          parts.addFirst(new Part.Text("[A plot from cell " + number + "]"));
        }
      }
    }
    String head =
        "[The user's notebook, above this task"
            + (number > 0 ? ", without its first " + Texts.count(number, "cell") : "")
            + "]\n";
    parts.addFirst(new Part.Text(head + String.join("\n", texts) + "[End of the notebook]"));
    return List.copyOf(parts);
  }

  private Text age() {
    long seconds = Math.max(0, (System.currentTimeMillis() - file.toFile().lastModified()) / 1000);
    return seconds < 120
        ? Text.of("{#0} second(s) ago", seconds)
        : seconds < 7_200
            ? Text.of("{#0} minute(s) ago", seconds / 60)
            : seconds < 172_800
                ? Text.of("{#0} hour(s) ago", seconds / 3_600)
                : Text.of("{#0} day(s) ago", seconds / 86_400);
  }

  private static OptionalInt first(List<SavedCell> cells, Predicate<SavedCell> test) {
    return IntStream.range(0, cells.size()).filter(i -> test.test(cells.get(i))).findFirst();
  }
}
