package dev.iagent.util;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a file so that, whatever goes wrong, it is either all old or all new. */
public final class AtomicFiles {
  public static final String DRAFT_PREFIX = ".iagent-draft-";

  private static final boolean IS_POSIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

  private AtomicFiles() {}

  /** Makes the file that is to take another's place. */
  public interface Drafter {
    void make(Path draft) throws IOException;
  }

  /** Makes missing folders, keeps an existing file's mode, and writes through a link. */
  public static void write(Path file, byte[] bytes) throws IOException {
    write(file, holding(bytes));
  }

  /** The same, for what is too large to have in memory. */
  public static void write(Path file, Drafter content) throws IOException {
    boolean exists = Files.exists(file);
    Path target = exists ? replaceable(file.toRealPath()) : file.toAbsolutePath();
    write(target, content, exists && IS_POSIX ? Files.getPosixFilePermissions(target) : null);
  }

  /** The same, for a file that only its owner may read from then on. */
  public static void writePrivately(Path file, byte[] bytes) throws IOException {
    write(
        Files.exists(file) ? file.toRealPath() : file,
        holding(bytes),
        IS_POSIX ? PosixFilePermissions.fromString("rw-------") : null);
  }

  /** The same, and only its owner may look into its folder, where older files may be readable. */
  public static void writeInPrivateFolder(Path file, byte[] bytes) throws IOException {
    makePrivateFolder(Objects.requireNonNull(file.getParent()));
    writePrivately(file, bytes);
  }

  public static void makePrivateFolder(Path folder) throws IOException {
    if (!IS_POSIX) {
      Files.createDirectories(folder);
      return;
    }
    Set<PosixFilePermission> mode = PosixFilePermissions.fromString("rwx------");
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(mode));
    }
    Files.setPosixFilePermissions(folder, mode);
  }

  /** Throws what {@link #write} would for this place, but changes nothing. */
  public static void checkWritable(Path file) throws IOException {
    Path target = Files.notExists(file) ? file.toAbsolutePath() : replaceable(file.toRealPath());
    Path folder = Objects.requireNonNull(target.getParent());
    while (Files.notExists(folder) && folder.getParent() != null) {
      folder = folder.getParent();
    }
    Files.delete(Files.createFile(folder.resolve(draftName())));
  }

  public static void replace(Path file, Drafter drafter) throws IOException {
    Path draft = file.resolveSibling(draftName());
    try {
      drafter.make(draft);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static String draftName() {
    return "." + TemporaryNames.of("draft");
  }

  private static Drafter holding(byte[] bytes) {
    // Some file systems report a full disk only on a sync.
    return draft -> Files.write(draft, bytes, StandardOpenOption.DSYNC);
  }

  private static void write(Path file, Drafter content, @Nullable Set<PosixFilePermission> mode)
      throws IOException {
    Path folder = Objects.requireNonNull(file.getParent());
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    replace(
        file,
        draft -> {
          Files.createFile(draft);
          if (mode != null) {
            Files.setPosixFilePermissions(draft, mode);
          }
          content.make(draft);
        });
  }

  // A rename would replace even a read-only file or a device.
  private static Path replaceable(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      String reason = Files.isDirectory(file) ? "it is a folder" : "it is not a regular file";
      throw new FileSystemException(file.toString(), null, reason);
    }
    if (!Files.isWritable(file)) {
      throw new AccessDeniedException(file.toString());
    }
    return file;
  }
}
