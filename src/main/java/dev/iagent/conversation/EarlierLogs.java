package dev.iagent.conversation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the conversation that a notebook had before its kernel was restarted. */
public final class EarlierLogs {
  private static final int MAX_LOGS_SEARCHED = 1_000;

  /** What a log has in common with this notebook, the surest first. */
  public enum Match {
    CELLS,
    NAME,
    FOLDER
  }

  /** A log of this folder. {@code notebook} is the one that it belongs to; empty if unknown. */
  public record Found(Path file, SavedConversation saved, Match match, String notebook) {}

  private final ConversationLog current;
  private final Cancellation cancellation;
  private final Notebooks notebooks;
  private final String ownName;
  private final Set<String> ownCells;

  public EarlierLogs(History history, Cancellation cancellation) {
    this.current = history.log();
    this.cancellation = cancellation;
    this.notebooks = Notebooks.in(current.folder(), cancellation);
    this.ownCells = new HashSet<>(history.cellsRun());
    // The name that the kernel was started with is out of date after a rename.
    List<String> holders = notebooks.withAnyOf(ownCells);
    this.ownName = holders.size() == 1 ? holders.get(0) : nameOf(current.notebook(), ownCells);
    ownCells.addAll(notebooks.cellsOf(ownName));
    ownCells.removeIf(id -> !CellRun.isLasting(id));
  }

  /**
   * The newest of the logs that match best. A log of this notebook counts even if its conversation
   * is empty.
   */
  public Optional<Found> best(Consumer<Text> warn) {
    Optional<Found> best = Optional.empty();
    for (Path file : newestFirst()) {
      cancellation.throwIfCancelled();
      Optional<Found> found = open(file, warn);
      if (found.isPresent() && found.get().match() == Match.CELLS) {
        best.filter(newer -> newer.match() == Match.NAME && !ownName.isEmpty())
            .ifPresent(newer -> warn.accept(passedOver(newer)));
        return found;
      }
      best = Stream.concat(best.stream(), found.stream()).min(Comparator.comparing(Found::match));
    }
    return best;
  }

  private static Text passedOver(Found newer) {
    return Text.of(
        "A newer log has this notebook's name, but none of its saved cells. For that one, run"
            + " `%history --load {0}`.",
        newer.file());
  }

  private List<Path> newestFirst() {
    File[] files = current.path().resolveSibling(".").toFile().listFiles(File::isFile);
    // The times are read once, since other kernels write during the sort.
    record Dated(Path file, long time) {}
    return Stream.of(files == null ? new File[0] : files)
        .filter(file -> file.getName().endsWith(".jsonl"))
        .map(file -> new Dated(file.toPath().normalize(), file.lastModified()))
        .sorted(Comparator.comparingLong(Dated::time).reversed())
        .map(Dated::file)
        .filter(file -> !file.equals(current.path()))
        .limit(MAX_LOGS_SEARCHED)
        .toList();
  }

  private Optional<Found> open(Path file, Consumer<Text> warn) {
    try {
      return ConversationLog.FORMAT
          .headerOf(file)
          .filter(header -> header.path("folder").asText().equals(current.folder().toString()))
          .map(header -> identify(file, header, SavedConversation.load(file, file.toString())))
          .filter(found -> found.saved().wasBegun())
          .filter(found -> found.match() != Match.FOLDER || !found.saved().turns().isEmpty());
    } catch (IagentException e) {
      warn.accept(Text.of("A log that may be this notebook's was passed over. {0}", e.problem()));
      return Optional.empty();
    }
  }

  private Found identify(Path file, JsonNode header, SavedConversation saved) {
    String name = nameOf(header.path("notebook").asText(), saved.cells());
    List<String> others = new ArrayList<>(notebooks.withAnyOf(saved.cells()));
    others.remove(ownName);
    if (others.contains(name)) {
      return new Found(file, saved, Match.FOLDER, name);
    }
    if (!Collections.disjoint(saved.cells(), ownCells)) {
      return new Found(file, saved, Match.CELLS, ownName);
    }
    if (!others.isEmpty()) {
      return new Found(file, saved, Match.FOLDER, others.get(0));
    }
    return new Found(file, saved, name.equals(ownName) ? Match.NAME : Match.FOLDER, name);
  }

  /** VS Code gives no name, but its ids are the notebook's address, a # and a number. */
  private static String nameOf(String given, Set<String> cells) {
    String path =
        cells.stream()
            .filter(id -> !CellRun.isLasting(id))
            .map(id -> id.substring(0, id.indexOf('#')))
            .findAny()
            .orElse(given);
    return path.replaceFirst(".*[/\\\\]", "");
  }
}
