package dev.iagent.workspace;

import dev.iagent.util.TemporaryNames;
import dev.iagent.util.Threads;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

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
    FileTree.children(temp, TemporaryNames::isAbandoned).stream()
        // The user may have come to rescue files.
        .filter(found -> !workspace.startsWith(found))
        .forEach(Sweeper::discardIfOwn);
    Predicate<Path> entered = folder -> !NOT_ENTERED.contains(FileNames.name(folder));
    Stream.of(workspace, home)
        .flatMap(top -> FileTree.nearest(top, any -> true, entered, MAX_ENTRIES).stream())
        .filter(found -> TemporaryNames.isAbandoned(found) && isBare(found))
        .forEach(Sweeper::discardIfOwn);
    Attic.sweep(home);
  }

  private static boolean isBare(Path path) {
    return !Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
        || FileTree.nearest(path, any -> true, folder -> false, 1).isEmpty();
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
}
