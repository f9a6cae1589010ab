package dev.iagent.workspace;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * What the file system says of a file without opening it.
 *
 * @param mode the kind and the permissions, as in {@code st_mode}
 * @param changed the ctime, which unlike {@code modified} no program can set back
 */
record Stat(int mode, long size, long inode, FileTime modified, FileTime changed) {
  private static final int KIND = 0xF000;
  private static final int FOLDER = 0x4000;
  private static final int FILE = 0x8000;
  private static final int LINK = 0xA000;
  private static final boolean UNIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("unix");
  private static final Duration FINE_TICK = Duration.ofMillis(100);
  private static final Duration COARSE_TICK = Duration.ofSeconds(3);

  static Stat of(Path path) throws IOException {
    if (!UNIX) {
      return of(Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS));
    }
    Map<String, Object> unix =
        Files.readAttributes(
            path, "unix:mode,size,ino,lastModifiedTime,ctime", LinkOption.NOFOLLOW_LINKS);
    return new Stat(
        (int) Objects.requireNonNull(unix.get("mode")),
        (long) Objects.requireNonNull(unix.get("size")),
        (long) Objects.requireNonNull(unix.get("ino")),
        (FileTime) Objects.requireNonNull(unix.get("lastModifiedTime")),
        (FileTime) Objects.requireNonNull(unix.get("ctime")));
  }

  private static Stat of(BasicFileAttributes windows) {
    boolean link = windows.isSymbolicLink() || windows.isOther();
    int kind = link ? LINK : windows.isDirectory() ? FOLDER : FILE;
    FileTime modified = windows.lastModifiedTime();
    return new Stat(kind, windows.size(), 0, modified, modified);
  }

  boolean isFolder() {
    return (mode & KIND) == FOLDER;
  }

  boolean isFile() {
    return (mode & KIND) == FILE;
  }

  boolean isLink() {
    return (mode & KIND) == LINK;
  }

  /** Whether the file system's clock had moved on by then, so that any later edit will show. */
  boolean isSettledAt(Instant moment) {
    Instant last = changed.toInstant();
    boolean coarse = changed.to(TimeUnit.MICROSECONDS) % 10_000 == 0;
    return last.plus(coarse ? COARSE_TICK : FINE_TICK).isBefore(moment);
  }
}
