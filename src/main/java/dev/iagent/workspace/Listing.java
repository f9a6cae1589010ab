package dev.iagent.workspace;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * A glance at a workspace, which costs the same however large that is. Hidden names are left out.
 *
 * @param names nearest first; a folder's ends with a slash
 * @param isWhole false if there were more
 */
public record Listing(List<String> names, boolean isWhole) {
  private static final int MAX_NAMES = 200;
  private static final Set<String> NOT_ENTERED = Set.of("node_modules", "venv");

  static Listing of(Path root) {
    List<String> names =
        FileTree.nearest(
                root,
                path -> isListed(FileNames.name(path)),
                folder -> !NOT_ENTERED.contains(FileNames.name(folder)),
                MAX_NAMES)
            .stream()
            .map(path -> FileNames.below(root, path) + (Files.isDirectory(path) ? "/" : ""))
            .toList();
    return new Listing(names, names.size() < MAX_NAMES);
  }

  public List<String> files() {
    return names.stream().filter(name -> !name.endsWith("/")).toList();
  }

  private static boolean isListed(String name) {
    return !name.startsWith(".") && !name.equals("__pycache__");
  }
}
