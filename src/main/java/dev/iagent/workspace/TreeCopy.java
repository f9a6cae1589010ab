package dev.iagent.workspace;

import dev.iagent.core.Cancellation;
import dev.iagent.core.IagentException;
import dev.iagent.core.Texts;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;

/** Copies a lesson's folder. Pipes and devices are left behind. */
final class TreeCopy extends SimpleFileVisitor<Path> {
  private static final int MOST_FILES = 100_000;
  private static final long MOST_BYTES = 1L << 30;

  private final Path from;
  private final Path to;
  private final Cancellation cancellation;
  private int files;
  private long bytes;

  TreeCopy(Path from, Path to, Cancellation cancellation) {
    this.from = from;
    this.to = to;
    this.cancellation = cancellation;
  }

  void run() throws IOException {
    Files.walkFileTree(from, this);
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes)
      throws IOException {
    cancellation.throwIfCancelled();
    if (folder.equals(to)) {
      return FileVisitResult.SKIP_SUBTREE;
    }
    Files.createDirectories(copyOf(folder));
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
    cancellation.throwIfCancelled();
    files++;
    bytes += attributes.size();
    if (files > MOST_FILES || bytes > MOST_BYTES) {
      throw new IagentException(
          from + " holds more than " + Texts.count(MOST_FILES, "file") + " or 1 GB.",
          "Copy a smaller folder.");
    }
    if (!attributes.isOther()) {
      Files.copy(file, copyOf(file), StandardCopyOption.COPY_ATTRIBUTES, LinkOption.NOFOLLOW_LINKS);
    }
    return FileVisitResult.CONTINUE;
  }

  private Path copyOf(Path original) {
    return to.resolve(from.relativize(original));
  }
}
