package dev.iagent.workspace;

import dev.iagent.util.TemporaryNames;
import dev.iagent.util.Threads;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Deletes the temporary folders and drafts that this user's killed kernels have left, and old
 * attics.
 */
public final class Sweeper {
  private static final int MAX_ENTRIES = 10_000;
  private static final Set<String> NOT_ENTERED = Set.of(".git", ".venv", "node_modules");
  private static final Set<Path> SWEPT = ConcurrentHashMap.newKeySet();

  private Sweeper() {}

  /** Sweeps once for each workspace, on a thread of its own so that no cell waits for it. */
  public static void start(Path workspace, Path home) {
    if (SWEPT.add(workspace)) {
      Path temp = Path.of(System.getProperty("java.io.tmpdir"));
      Threads.start("sweeper", () -> sweep(temp, workspace, home));
    }
  }

  static void sweep(Path temp, Path workspace, Path home) {
    for (Path found : list(temp, true)) {
      // The user may have come to rescue files.
      if (!workspace.startsWith(found)) {
        discardIfOwn(found);
      }
    }
    sweepBelow(workspace);
    sweepBelow(home);
    Attic.sweep(home);
  }

  /** Goes from the top down, so in a huge folder what is left out is the deepest. */
  private static void sweepBelow(Path top) {
    Queue<Path> waiting = new ArrayDeque<>(List.of(top));
    int seen = 0;
    while (!waiting.isEmpty() && seen < MAX_ENTRIES) {
      for (Path path : list(waiting.remove(), false)) {
        seen++;
        if (TemporaryNames.isAbandoned(path)) {
          discardIfBare(path);
        } else if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
            && !NOT_ENTERED.contains(FileNames.name(path))) {
          waiting.add(path);
        }
      }
    }
  }

  // A full folder of such a name, outside the temporary one, is a copy that the user has kept.
  private static void discardIfBare(Path path) {
    if (!Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS) || list(path, false).isEmpty()) {
      discardIfOwn(path);
    }
  }

  private static void discardIfOwn(Path path) {
    try {
      if (Files.getOwner(path, LinkOption.NOFOLLOW_LINKS).equals(user())) {
        FileTree.discard(path);
      }
    } catch (IOException e) {
      System.getLogger("dev.iagent").log(Level.DEBUG, "Left " + path + " behind", e);
    }
  }

  // Not looked up by name, since a container's user may have none.
  private static UserPrincipal user() throws IOException {
    Path probe = TemporaryNames.newFolder("probe");
    try {
      return Files.getOwner(probe);
    } finally {
      Files.delete(probe);
    }
  }

  private static List<Path> list(Path folder, boolean onlyAbandoned) {
    try {
      return FileTree.list(
          folder, path -> !onlyAbandoned || TemporaryNames.isAbandoned(path), MAX_ENTRIES);
    } catch (IOException e) {
      return List.of();
    }
  }
}
