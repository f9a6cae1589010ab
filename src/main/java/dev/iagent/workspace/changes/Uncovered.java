package dev.iagent.workspace.changes;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The places that a scan did not look into, such as .git or .cache, and what a command then does
 * there.
 *
 * @param glance by folder, the metadata of its upper files, which is enough to say that it has
 *     changed
 */
record Uncovered(Path root, Scan before, Map<String, Map<Path, Stat>> glance) {
  private static final int MAX_ENTRIES_EACH = 1_500;
  private static final int MAX_ENTRIES = 15_000;

  Uncovered(Path root, Scan before) {
    this(root, before, new HashMap<>());
    before.skipped().forEach(folder -> glance.put(folder, upperFiles(folder)));
  }

  /** The places that are known to have changed, or that only the second scan missed. */
  Set<String> touchedBy(List<Change> changes, Scan after) {
    Set<String> touched = new TreeSet<>();
    changes.stream()
        .filter(change -> hides(change, after))
        .forEach(change -> touched.add(change.path() + "/"));
    after.leftOut().stream()
        .filter(prefix -> !before.leftOut().contains(prefix))
        .forEach(prefix -> touched.add(prefix.isEmpty() ? "./" : prefix));
    after.skipped().stream()
        .filter(folder -> !before.skipped().contains(folder) && before.covers(folder))
        .forEach(folder -> touched.add(folder + "/"));
    for (String folder : before.skipped()) {
      boolean isTrackedNow = after.covers(folder + "/") && !after.skipped().contains(folder);
      if (isTrackedNow || !upperFiles(folder).equals(glance.get(folder))) {
        touched.add(folder + "/");
      }
    }
    return touched;
  }

  /** Whether a folder came or went with contents unseen, so that there is no taking it back. */
  boolean hides(Change change, Scan after) {
    return (change.before() == null && after.leftOut().contains(change.path() + "/"))
        || (change.after() == null && before.leftOut().contains(change.path() + "/"));
  }

  /** Whether anything has gone from there. The files of git come and go in ordinary use. */
  boolean lostAny(List<Change> changes, Scan after) {
    return changes.stream().anyMatch(change -> change.after() == null && hides(change, after))
        || glance.entrySet().stream()
            .filter(
                each -> !each.getKey().endsWith(".git") || !after.skipped().contains(each.getKey()))
            .flatMap(each -> each.getValue().keySet().stream())
            .anyMatch(file -> Files.notExists(file, NOFOLLOW_LINKS));
  }

  private Map<Path, Stat> upperFiles(String folder) {
    Path top = FileNames.resolve(root, folder);
    int most = Math.min(MAX_ENTRIES_EACH, MAX_ENTRIES / before.skipped().size());
    Map<Path, Stat> files = new HashMap<>();
    boolean isFolder = Files.isDirectory(top, NOFOLLOW_LINKS);
    for (Path path :
        isFolder ? FileTree.nearest(top, Uncovered::matters, any -> true, most) : List.of(top)) {
      try {
        files.put(path, Stat.of(path));
      } catch (IOException e) {
        // It is gone, and so compares as empty.
      }
    }
    files.values().removeIf(Stat::isFolder);
    return files;
  }

  // Even "git status" rewrites the index.
  private static boolean matters(Path path) {
    return !Skipped.isNoise(FileNames.name(path)) && !path.endsWith(".git/index");
  }
}
