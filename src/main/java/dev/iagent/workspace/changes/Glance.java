package dev.iagent.workspace.changes;

import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The metadata of the upper files in folders that undo does not cover, such as .git or .cache. It
 * is enough to say that one has changed.
 *
 * @param files by folder, and then by path
 */
record Glance(Map<String, Map<Path, Stat>> files) {
  private static final int MAX_ENTRIES_EACH = 1_500;
  private static final int MAX_ENTRIES = 15_000;

  static Glance into(Workspace workspace, Set<String> folders) {
    int each = Math.min(MAX_ENTRIES_EACH, MAX_ENTRIES / Math.max(1, folders.size()));
    Map<String, Map<Path, Stat>> files = new HashMap<>();
    for (String folder : folders) {
      files.put(folder, upperFiles(FileNames.resolve(workspace.root(), folder), each));
    }
    return new Glance(files);
  }

  private static Map<Path, Stat> upperFiles(Path top, int most) {
    Map<Path, Stat> files = new HashMap<>();
    boolean isFolder = Files.isDirectory(top, LinkOption.NOFOLLOW_LINKS);
    for (Path path :
        isFolder ? FileTree.nearest(top, Glance::matters, folder -> true, most) : List.of(top)) {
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
