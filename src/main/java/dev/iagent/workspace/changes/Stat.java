package dev.iagent.workspace.changes;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What the file system says of a file without opening it. Times are nanoseconds since 1970.
 *
 * @param mode the kind and the permissions, as in {@code st_mode}
 * @param changed the ctime, which unlike {@code modified} no program can set back
 */
public record Stat(int mode, long size, long inode, long modified, long changed) {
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
        nanos(unix.get("lastModifiedTime")),
        nanos(unix.get("ctime")));
  }

  /** What is missing has not changed, and what cannot be looked at may have. */
  public static boolean hasChangedSince(Instant moment, Path path) {
    try {
      return of(path).hasChangedSince(moment);
    } catch (IOException e) {
      return !(e instanceof NoSuchFileException);
    }
  }

  /** Whether it is there, and is surely as it was at that moment. */
  public static boolean isUnchangedSince(Instant moment, Path path) {
    try {
      return of(path).isSettledAt(moment);
    } catch (IOException e) {
      return false;
    }
  }

  private static Stat of(BasicFileAttributes windows) {
    boolean link = windows.isSymbolicLink() || windows.isOther();
    int kind = link ? LINK : windows.isDirectory() ? FOLDER : FILE;
    long modified = nanos(windows.lastModifiedTime());
    return new Stat(kind, windows.size(), 0, modified, modified);
  }

  /** Sets the permissions of a mode, where the system has them. */
  static void setMode(Path path, int mode) throws IOException {
    if (UNIX) {
      Files.setAttribute(path, "unix:mode", mode & ~KIND);
    }
  }

  /** Cheaper than {@link #of}, as the JDK charges by the attribute. Any change moves the ctime. */
  boolean stillDescribes(Path path) throws IOException {
    if (!UNIX) {
      return equals(of(path));
    }
    Map<String, Object> unix =
        Files.readAttributes(path, "unix:ino,ctime", LinkOption.NOFOLLOW_LINKS);
    return nanos(unix.get("ctime")) == changed
        && (long) Objects.requireNonNull(unix.get("ino")) == inode;
  }

  /** Cheaper still, for a path that is known to name the same file. */
  boolean hasNotChanged(Path path) throws IOException {
    return UNIX
        ? nanos(Files.getAttribute(path, "unix:ctime", LinkOption.NOFOLLOW_LINKS)) == changed
        : equals(of(path));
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

  boolean hasChangedSince(Instant moment) {
    return Instant.EPOCH.plusNanos(changed).isAfter(moment);
  }

  /** All that a rename keeps. */
  Stat withoutCtime() {
    return new Stat(mode, size, inode, modified, 0);
  }

  /** Whether the file system's clock had moved on by then, so that any later edit will show. */
  boolean isSettledAt(Instant moment) {
    boolean coarse = changed % 10_000_000 == 0;
    return Instant.EPOCH.plusNanos(changed).plus(coarse ? COARSE_TICK : FINE_TICK).isBefore(moment);
  }

  private static long nanos(@Nullable Object time) {
    return ((FileTime) Objects.requireNonNull(time)).to(TimeUnit.NANOSECONDS);
  }
}
