package dev.iagent.workspace;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Objects;
import java.util.UUID;

/** Writes a file so that, whatever goes wrong, it is either all old or all new. */
public final class AtomicFiles {
  public static final String DRAFT_PREFIX = ".iagent-draft-";

  private AtomicFiles() {}

  /** Makes missing folders, keeps an existing file's mode, and writes through a link. */
  public static void write(Path file, byte[] bytes) throws IOException {
    boolean exists = Files.exists(file);
    Path target = exists ? replaceable(file.toRealPath()) : file.toAbsolutePath();
    Path folder = Objects.requireNonNull(target.getParent());
    Files.createDirectories(folder);
    Path draft = Files.createFile(folder.resolve(DRAFT_PREFIX + UUID.randomUUID()));
    try {
      if (exists) {
        copyMode(target, draft);
      }
      writeToDisk(draft, bytes);
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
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

  private static void copyMode(Path from, Path to) throws IOException {
    var posix = Files.getFileAttributeView(from, PosixFileAttributeView.class);
    if (posix != null) {
      Files.setPosixFilePermissions(to, posix.readAttributes().permissions());
    }
  }

  private static void writeToDisk(Path file, byte[] bytes) throws IOException {
    try (var channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      ByteBuffer rest = ByteBuffer.wrap(bytes);
      while (rest.hasRemaining()) {
        channel.write(rest);
      }
      // Some file systems report a full disk only now.
      channel.force(false);
    }
  }
}
