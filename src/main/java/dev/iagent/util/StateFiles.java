package dev.iagent.util;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/**
 * The way to what a workspace's state folder holds. A stranger may have made that folder, so no
 * link in it is followed.
 */
public final class StateFiles {
  private StateFiles() {}

  /**
   * The place of {@code name}, whether or not anything is there yet.
   *
   * @throws IagentException if it, or a folder on the way from the state folder on, is a link
   */
  public static Path resolve(Path stateFolder, String name) {
    Path place = stateFolder.resolve(name);
    for (Path part = place; part != null && part.startsWith(stateFolder); part = part.getParent()) {
      if (leadsElsewhere(part)) {
        throw new IagentException(
            "{0} is a link or a special file, and iagent keeps its data only in real ones.",
            "Remove it, or put a copy of what it leads to in its place.", part);
      }
    }
    return place;
  }

  /** Whether this is a link, a Windows junction, a pipe or a device. */
  public static boolean leadsElsewhere(Path path) {
    try {
      var found = Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      return found.isSymbolicLink() || found.isOther();
    } catch (IOException e) {
      return false;
    }
  }

  /** Makes a state folder, with what keeps it out of {@code git status}. */
  public static void create(Path stateFolder) throws IOException {
    Path ignore = Files.createDirectories(stateFolder).resolve(".gitignore");
    if (Files.notExists(ignore, LinkOption.NOFOLLOW_LINKS) && Files.isWritable(stateFolder)) {
      Files.writeString(ignore, "*\n");
    }
  }
}
