package dev.iagent.workspace;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A glance at a workspace, which costs the same however large that is. Hidden names are left out.
 *
 * @param names nearest first; a folder's ends with a slash
 * @param isWhole false if there were more
 */
public record Listing(List<String> names, boolean isWhole) {
  private static final int MOST = 200;
  private static final Set<String> NOT_ENTERED = Set.of("node_modules", "venv");

  static Listing of(Workspace workspace) {
    List<String> names = new ArrayList<>();
    Queue<Path> folders = new ArrayDeque<>(List.of(workspace.root()));
    while (!folders.isEmpty() && names.size() < MOST) {
      for (Path path : children(folders.remove(), MOST - names.size())) {
        names.add(workspace.relative(path) + (Files.isDirectory(path) ? "/" : ""));
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
            && !NOT_ENTERED.contains(name(path))) {
          folders.add(path);
        }
      }
    }
    return new Listing(List.copyOf(names), names.size() < MOST);
  }

  public List<String> files() {
    return names.stream().filter(name -> !name.endsWith("/")).toList();
  }

  private static List<Path> children(Path folder, int most) {
    try (Stream<Path> paths = Files.list(folder)) {
      return paths
          .filter(path -> !name(path).startsWith(".") && !name(path).equals("__pycache__"))
          .limit(most)
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException e) {
      return List.of(); // A tool that goes there says why.
    }
  }

  private static String name(Path path) {
    return String.valueOf(path.getFileName());
  }
}
