package dev.iagent.workspace;

import dev.iagent.core.Cancellation;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One look at the workspace's metadata. It goes from the top down, so in a huge folder what is left
 * out is the deepest.
 */
final class Scan {
  private static final Set<String> IGNORED_NAMES =
      Set.of(
          ".git",
          ".hg",
          ".svn",
          Workspace.STATE_FOLDER,
          ".ipynb_checkpoints",
          ".virtual_documents",
          ".jupyter_ystore.db",
          "__pycache__",
          ".cache",
          ".mypy_cache",
          ".pytest_cache",
          ".ruff_cache",
          ".gradle",
          ".m2",
          ".npm",
          ".tox",
          ".venv",
          "node_modules",
          ".DS_Store");

  /** What a virtual environment or a cache holds, whatever its own name. */
  private static final List<String> IGNORED_FOLDER_SIGNS =
      List.of("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG");

  /** A file or a link. */
  record Found(Path file, Stat stat) {}

  /** Where a scan stops. */
  record Limits(int entries, Duration time) {}

  private record Folder(Path location, String prefix) {}

  private final Instant started = Instant.now();
  private final Map<String, Found> files = new LinkedHashMap<>();
  private final Set<String> leftOut = new HashSet<>();
  private final Queue<Folder> waiting = new ArrayDeque<>();
  private final Set<Path> ignored;
  private final Cancellation cancellation;
  private final long deadline;
  private int entriesLeft;
  private @Nullable String firstTooLarge;

  private Scan(Set<Path> ignored, Limits limits, Cancellation cancellation) {
    this.ignored = ignored;
    this.cancellation = cancellation;
    this.deadline = System.nanoTime() + limits.time().toNanos();
    this.entriesLeft = limits.entries();
  }

  /** Scans all but the ignored paths and the folders whose prefixes {@code skipped} holds. */
  static Scan of(
      Path root, Set<Path> ignored, Set<String> skipped, Limits limits, Cancellation cancellation) {
    var scan = new Scan(ignored, limits, cancellation);
    scan.waiting.add(new Folder(root, ""));
    while (!scan.waiting.isEmpty()) {
      Folder folder = scan.waiting.remove();
      if (skipped.contains(folder.prefix()) || !scan.visit(folder)) {
        scan.leftOut.add(folder.prefix());
      }
    }
    return scan;
  }

  Instant started() {
    return started;
  }

  /** By path from the workspace, shallowest first. */
  Map<String, Found> files() {
    return files;
  }

  /** The folders that were not looked into, as prefixes such as "data/raw/". */
  Set<String> leftOut() {
    return leftOut;
  }

  /** The prefix of the first folder that a limit kept out. */
  Optional<String> firstTooLarge() {
    return Optional.ofNullable(firstTooLarge);
  }

  /** Whether a file at this path would have been seen. */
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
    if (entriesLeft == 0 || isOutOfTime()) {
      return tooLarge(folder);
    }
    Map<String, Found> children = new HashMap<>();
    try {
      List<Path> listed = list(folder.location());
      for (Path child : listed) {
        if (listed.size() > entriesLeft || isOutOfTime()) {
          return tooLarge(folder);
        }
        look(child, children);
      }
      entriesLeft -= listed.size();
    } catch (IOException | DirectoryIteratorException e) {
      return Files.notExists(folder.location());
    }
    if (!folder.prefix().isEmpty()
        && IGNORED_FOLDER_SIGNS.stream().anyMatch(children::containsKey)) {
      return false;
    }
    children.forEach((name, found) -> take(folder.prefix() + name, found));
    return true;
  }

  /** Stops early once the folder is known not to fit, in which case its smaller siblings may. */
  private List<Path> list(Path folder) throws IOException {
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
      for (Path child : listing) {
        children.add(child);
        if (children.size() > entriesLeft || isOutOfTime()) {
          break;
        }
      }
    }
    return children;
  }

  private boolean tooLarge(Folder folder) {
    firstTooLarge = Objects.requireNonNullElse(firstTooLarge, folder.prefix());
    return false;
  }

  private boolean isOutOfTime() {
    cancellation.throwIfCancelled();
    return System.nanoTime() - deadline > 0;
  }

  private void look(Path child, Map<String, Found> children) throws IOException {
    String name = FileNames.name(child);
    if (IGNORED_NAMES.contains(name) || isDraft(name) || ignored.contains(child)) {
      return;
    }
    try {
      children.put(name, new Found(child, Stat.of(child)));
    } catch (NoSuchFileException e) {
      // It was deleted a moment after it was listed.
    }
  }

  private void take(String path, Found found) {
    if (found.stat().isFolder()) {
      waiting.add(new Folder(found.file(), path + "/"));
    } else if (found.stat().isFile() || found.stat().isLink()) {
      files.put(path, found);
    }
  }

  // Jupyter's and our own, which exist only in the middle of a save.
  private static boolean isDraft(String name) {
    return name.startsWith(".~") || name.startsWith(AtomicFiles.DRAFT_PREFIX);
  }
}
