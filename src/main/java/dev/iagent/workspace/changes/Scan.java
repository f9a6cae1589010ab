package dev.iagent.workspace.changes;

import dev.iagent.util.Cancellation;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.changes.FileVersion.Found;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One look at the workspace's metadata. It goes from the top down, so in a huge folder what is left
 * out is the deepest.
 */
final class Scan {
  private static final int ENTRIES_BETWEEN_CLOCK_READINGS = 64;

  private static final int ENTRIES_WORTH_THREADS = 2_000;

  private record Folder(Path location, String prefix) {}

  /**
   * What one folder held. While its own metadata stays the same, so do its names and their files.
   */
  private record Contents(Found folder, List<Found> children, List<String> skipped) {
    boolean isUnchanged(BooleanSupplier outOfTime) {
      try {
        for (int i = 0; i < children.size(); i++) {
          Found child = children.get(i);
          if (!child.settled()
              || !child.stat().hasNotChanged(child.file())
              || (i % ENTRIES_BETWEEN_CLOCK_READINGS == 0 && outOfTime.getAsBoolean())) {
            return false;
          }
        }
        return folder.settled() && folder.stat().stillDescribes(folder.file());
      } catch (IOException e) {
        return false;
      }
    }
  }

  private final Instant started = Instant.now();
  private final List<Found> entries = new ArrayList<>();
  private final Set<String> leftOut = new HashSet<>();
  private final Set<String> skipped = new HashSet<>();
  private final Queue<Folder> waiting = new ArrayDeque<>();
  private final Map<String, Contents> contents = new HashMap<>();
  private Map<String, Contents> unchanged = Map.of();
  private final Map<Path, FileVersion> known;
  private final Set<Path> ignored;
  private final int mostEntries;
  private final TimeLimit time;
  private @Nullable String firstTooLarge;

  /** What is {@code known} and has not changed is taken over, which is most of the work saved. */
  Scan(Map<Path, FileVersion> known, Set<Path> ignored, int mostEntries, TimeLimit time) {
    this.known = known;
    this.ignored = ignored;
    this.mostEntries = mostEntries;
    this.time = time;
  }

  /**
   * Takes over the folders of an earlier scan in which nothing has changed, so that they are not
   * listed again.
   */
  Scan after(@Nullable Scan earlier) {
    if (earlier != null) {
      Set<Map.Entry<String, Contents>> folders = earlier.contents.entrySet();
      unchanged =
          (earlier.entries.size() < ENTRIES_WORTH_THREADS
                  ? folders.stream()
                  : List.copyOf(folders).parallelStream())
              .filter(each -> each.getValue().isUnchanged(time::isOver))
              .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
    return this;
  }

  /** Scans all but the ignored paths and the folders whose prefixes {@code unwanted} holds. */
  Scan walk(Path root, Set<String> unwanted) {
    waiting.add(new Folder(root, ""));
    while (!waiting.isEmpty()) {
      Folder folder = waiting.remove();
      if (unwanted.contains(folder.prefix()) || !visit(folder)) {
        leftOut.add(folder.prefix());
      }
    }
    unchanged = Map.of();
    return this;
  }

  /** Shallowest first. */
  List<Found> entries() {
    return entries;
  }

  /** The folders that were not looked into, as prefixes such as "data/raw/". */
  Set<String> leftOut() {
    return leftOut;
  }

  /** The paths of the folders that are skipped for what they are, and that the user would miss. */
  Set<String> skipped() {
    return skipped;
  }

  Instant started() {
    return started;
  }

  /** Whether it would come upon a file of this path. */
  boolean sees(String path) {
    return covers(path)
        && Stream.of(path.split("/"))
            .noneMatch(name -> Skipped.isNotable(name) || Skipped.isNoise(name));
  }

  /** The prefix of the first folder that a limit kept out. */
  Optional<String> firstTooLarge() {
    return Optional.ofNullable(firstTooLarge);
  }

  /** Whether no folder above this path was left out. */
  boolean covers(String path) {
    for (int end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
      if (leftOut.contains(path.substring(0, end + 1))) {
        return false;
      }
    }
    return !leftOut.contains("");
  }

  /** Takes in all of a folder or none, so that a missing file is surely a deleted one. */
  private boolean visit(Folder folder) {
    Contents same = unchanged.get(folder.prefix());
    if (same != null && entries.size() + same.children().size() <= mostEntries) {
      return take(same);
    }
    if (time.isOver()) {
      return tooLarge(folder);
    }
    List<Found> children = new ArrayList<>();
    List<String> notable = new ArrayList<>();
    try {
      Stat own = Stat.of(folder.location());
      List<Path> listed = list(folder.location());
      if (entries.size() + listed.size() > mostEntries || time.isOver()) {
        return tooLarge(folder);
      }
      for (Path child : listed) {
        Found found = look(folder, child, notable);
        if (found == null) {
          continue;
        }
        if (Skipped.marksItsFolder(found.path())) {
          skipped.add(folder.prefix().replaceFirst("/$", ""));
          return false;
        }
        children.add(found);
        if (time.isOver()) {
          return tooLarge(folder);
        }
      }
      boolean settled = own.isFolder() && own.isSettledAt(started);
      var itself = new Found(folder.prefix(), folder.location(), own, settled);
      return take(new Contents(itself, children, notable));
    } catch (IOException | UncheckedIOException e) {
      return Files.notExists(folder.location());
    }
  }

  private boolean take(Contents listed) {
    contents.put(listed.folder().path(), listed);
    skipped.addAll(listed.skipped());
    for (Found found : listed.children()) {
      Stat stat = found.stat();
      if (stat.isFile() || stat.isLink() || stat.isFolder()) {
        entries.add(found);
      }
      if (stat.isFolder()) {
        waiting.add(new Folder(found.file(), found.path() + "/"));
      }
    }
    return true;
  }

  /** Stops early once the folder is known not to fit, in which case its smaller siblings may. */
  private List<Path> list(Path folder) throws IOException {
    try (Stream<Path> children = Files.list(folder)) {
      return children
          .takeWhile(any -> !time.isOver())
          .limit(mostEntries - entries.size() + 1L)
          .toList();
    }
  }

  private boolean tooLarge(Folder folder) {
    firstTooLarge = Objects.requireNonNullElse(firstTooLarge, folder.prefix());
    return false;
  }

  private @Nullable Found look(Folder folder, Path child, List<String> notable) throws IOException {
    if (ignored.contains(child)) {
      return null;
    }
    try {
      FileVersion old = known.get(child);
      if (old != null && old.found().settled() && old.stat().stillDescribes(child)) {
        return old.found();
      }
      String name = FileNames.name(child);
      if (Skipped.isNotable(name)) {
        notable.add(folder.prefix() + name);
        return null;
      }
      if (Skipped.isNoise(name)) {
        return null;
      }
      Stat stat = Stat.of(child);
      return new Found(folder.prefix() + name, child, stat, stat.isSettledAt(started));
    } catch (NoSuchFileException e) {
      return null; // It was deleted a moment after it was listed.
    }
  }

  /** When a scan or a copy must stop: once its time is up, or soon after an interrupt. */
  static final class TimeLimit {
    private final Cancellation cancellation;
    private final Duration grace;
    private long end;
    private boolean interrupted;

    TimeLimit(Cancellation cancellation, Duration grace) {
      this.cancellation = cancellation;
      this.grace = grace;
    }

    /** Starts the next stage of the work. All stages share one grace. */
    synchronized TimeLimit allow(Duration time) {
      if (!interrupted) {
        end = System.nanoTime() + time.toNanos();
      }
      return this;
    }

    synchronized boolean isOver() {
      if (!interrupted && cancellation.isCancelled()) {
        allow(grace);
        interrupted = true;
      }
      return System.nanoTime() - end >= 0;
    }
  }
}
