package dev.iagent.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.iagent.util.AtomicFiles;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A folder in home for the files that one undo, or one write, takes out of the workspace. It is
 * made at the first of them, and outlasts the kernel.
 */
public final class Attic {
  public static final int DAYS = 30;

  private final Path attics;
  private @Nullable Path folder;

  public Attic(Path home) {
    this.attics = allIn(home);
  }

  /** The folder that holds every attic. */
  public static Path allIn(Path home) {
    return home.resolve("undone");
  }

  /** Empty while it holds nothing. */
  public Optional<Path> folder() {
    return Optional.ofNullable(folder);
  }

  /** Moves a file or a link here, and returns its new place. */
  public Path take(String path, Path file) throws IOException {
    return Files.move(file, placeFor(path));
  }

  /** Keeps a file that a rename is about to replace. On one disk, that copies nothing. */
  public Path hold(String path, Path file) throws IOException {
    Path place = placeFor(path);
    try {
      return Files.createLink(place, file);
    } catch (IOException | UnsupportedOperationException e) {
      return Files.copy(file, place, StandardCopyOption.COPY_ATTRIBUTES);
    }
  }

  /** Deletes the attics that are older than {@link #DAYS} days. */
  static void sweep(Path home) {
    long oldest = Instant.now().minus(Duration.ofDays(DAYS)).toEpochMilli();
    FileTree.children(allIn(home), attic -> attic.toFile().lastModified() < oldest)
        .forEach(FileTree::discard);
  }

  /** A cell can change one path several times, and each version gets a place. */
  private Path placeFor(String path) throws IOException {
    if (folder == null) {
      AtomicFiles.makePrivateFolder(attics);
      String time =
          LocalDateTime.now(ZoneId.systemDefault())
              .format(DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss-", Locale.ROOT));
      folder =
          Files.createDirectory(
              attics.resolve(time + UUID.randomUUID().toString().substring(0, 6)));
    }
    Path place = FileNames.resolve(folder, path);
    for (int version = 1; !isFree(place); version++) {
      place = FileNames.resolve(folder.resolve("earlier-" + version), path);
    }
    Files.createDirectories(place.resolveSibling(""));
    return place;
  }

  private boolean isFree(Path place) {
    return !Files.exists(place, NOFOLLOW_LINKS)
        && Stream.iterate(place, above -> !above.equals(folder), Path::getParent)
            .allMatch(
                above ->
                    !Files.exists(above, NOFOLLOW_LINKS)
                        || Files.isDirectory(above, NOFOLLOW_LINKS));
  }

  /** Keeps a file that is about to be replaced, such as one of paid replies, and says where. */
  public Text keepCopy(String name, Path file) {
    Path copy =
        Io.get(
            Text.of("keep a copy of {0}", name),
            () -> hold(FileNames.name(file), Workspace.real(file)));
    return noticeOfKept(name, copy);
  }

  public static Text noticeOfKept(String name, Path copy) {
    return Text.of("The old `{0}` is kept for {1} days, as `{2}`.", name, DAYS, copy);
  }
}
