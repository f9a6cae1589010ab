package dev.iagent.workspace;

import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.TemporaryNames;
import dev.iagent.util.Text;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one walk through a folder, and the jobs on whole folders. No link is followed. */
public final class FileTree {
  private static final int MAX_COPIED_FILES = 100_000;
  private static final long MAX_COPIED_BYTES = 1L << 30;

  private FileTree() {}

  /** Is shown each thing in a folder, in order of name. */
  public interface Visitor {
    /** Returns whether to go into it, if it is a folder. */
    boolean visit(Path path, BasicFileAttributes attributes) throws IOException;

    default void failed(Path path, IOException failure) throws IOException {
      throw failure;
    }

    default List<Path> childrenOf(Path folder) throws IOException {
      return list(folder, any -> true, Integer.MAX_VALUE);
    }
  }

  /** Up to {@code max} of the wanted things in one folder, in order of name. */
  public static List<Path> list(Path folder, Predicate<Path> wanted, int max) throws IOException {
    try (Stream<Path> paths = Files.list(folder)) {
      return paths.filter(wanted).limit(max).sorted().toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** The same with no limit, where a folder that cannot be read counts as empty. */
  public static List<Path> children(Path folder, Predicate<Path> wanted) {
    return nearest(folder, wanted, any -> false, Integer.MAX_VALUE);
  }

  public static void walk(Path folder, Visitor visitor) throws IOException {
    for (Path child : visitor.childrenOf(folder)) {
      try {
        var attributes =
            Files.readAttributes(child, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        // Windows has links that count as folders, and as "other".
        if (visitor.visit(child, attributes) && attributes.isDirectory() && !attributes.isOther()) {
          walk(child, visitor);
        }
      } catch (IOException e) {
        visitor.failed(child, e);
      }
    }
  }

  /**
   * Up to {@code max} of the wanted things below a folder. It goes from the top down, so what is
   * left out is the deepest. A folder that cannot be read counts as empty.
   */
  public static List<Path> nearest(
      Path top, Predicate<Path> wanted, Predicate<Path> entered, int max) {
    List<Path> found = new ArrayList<>();
    for (int i = -1; i < found.size() && found.size() < max; i++) {
      Path folder = i < 0 ? top : found.get(i);
      if (i < 0 || (entered.test(folder) && Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS))) {
        try {
          found.addAll(list(folder, wanted, max - found.size()));
        } catch (IOException e) {
          // Skipped. A tool that opens this folder reports the error.
        }
      }
    }
    return found;
  }

  public static void delete(Path folder) throws IOException {
    Deque<Path> deepestFirst = new ArrayDeque<>(List.of(folder));
    if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      unlock(folder);
      walk(
          folder,
          (path, attributes) -> {
            if (attributes.isDirectory()) {
              unlock(path);
            }
            return deepestFirst.offerFirst(path);
          });
    }
    for (Path path : deepestFirst) {
      Files.delete(path);
    }
  }

  // Nothing can be deleted from a read-only folder, such as those of Go's cache.
  private static void unlock(Path folder) {
    File file = folder.toFile();
    file.setReadable(true);
    file.setWritable(true);
    file.setExecutable(true);
  }

  /** Deletes a folder of our own making, as far as that can be done. */
  public static void discard(Path folder) {
    try {
      delete(folder);
    } catch (IOException e) {
      System.getLogger("dev.iagent").log(Level.DEBUG, "Left " + folder + " behind", e);
    }
  }

  /**
   * A new folder, empty or a copy of {@code template}, for the caller to delete. A link to a place
   * in the template leads to that place in the copy.
   */
  public static Path temporaryCopy(@Nullable Path template, Cancellation cancellation) {
    Path folder =
        Io.get(Text.of("make a temporary folder"), () -> TemporaryNames.newFolder("work"));
    try {
      if (template != null) {
        Io.run(
            Text.of("copy {0}", template),
            () ->
                copyInto(
                    template.toRealPath(), folder.toRealPath(), folder.toRealPath(), cancellation));
      }
      return folder;
    } catch (IagentException e) {
      discard(folder);
      throw e;
    }
  }

  /** Keeps modes, and links as links. Pipes and devices are left behind. */
  public static void copy(Path from, Path to, Cancellation cancellation) {
    Io.run(
        Text.of("copy {0}", from),
        () ->
            copyInto(
                from.toRealPath(),
                Files.createDirectories(to).toRealPath(),
                from.toRealPath(),
                cancellation));
  }

  /** Where a link is to point, if its folder is moved. */
  public static Path moved(Path target, Path from, Path to) {
    return target.startsWith(from) ? to.resolve(from.relativize(target)) : target;
  }

  private static void copyInto(Path from, Path to, Path linksInto, Cancellation cancellation)
      throws IOException {
    var sizes = new LongSummaryStatistics();
    walk(
        from,
        (path, attributes) -> {
          cancellation.throwIfCancelled();
          Path copy = to.resolve(from.relativize(path));
          if (attributes.isDirectory()) {
            return !path.equals(to) && Files.isDirectory(Files.createDirectories(copy));
          }
          sizes.accept(attributes.size());
          if (sizes.getCount() > MAX_COPIED_FILES || sizes.getSum() > MAX_COPIED_BYTES) {
            throw new IagentException(
                "{0} holds more than {#1} file(s) or 1 GB.",
                "Copy a smaller folder.", from, MAX_COPIED_FILES);
          }
          if (attributes.isSymbolicLink()) {
            Files.createSymbolicLink(copy, moved(Files.readSymbolicLink(path), from, linksInto));
          } else if (!attributes.isOther()) {
            Files.copy(path, copy, StandardCopyOption.COPY_ATTRIBUTES, LinkOption.NOFOLLOW_LINKS);
          }
          return false;
        });
  }
}
