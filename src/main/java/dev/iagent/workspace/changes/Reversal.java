package dev.iagent.workspace.changes;

import static dev.iagent.workspace.changes.Change.isFolder;

import dev.iagent.util.AtomicFiles;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import dev.iagent.workspace.Attic;
import dev.iagent.workspace.changes.FileVersion.Found;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes back one list of changes. A path is touched only if it is still as they left it, and what
 * is there goes to the attic. So a reversal can itself be reversed, and repeating one does no harm.
 */
final class Reversal {
  private static final String CHANGED = "it has been changed since";
  private static final int OWNER_MAY_DO_ALL = 0700;

  private interface Action {
    void run(Change change) throws IOException;
  }

  private final Copier copier;
  private final Attic attic;
  private final Cancellation cancellation;
  private final Map<String, Text> leftAlone;

  /** From each path as it is now to how it is to be, for as long as nothing stands in the way. */
  private final List<Change> plan = new ArrayList<>();

  private final Map<Path, Change> made = new HashMap<>();

  private boolean failed;

  /** A reason to leave a path alone that will not go away on a retry. */
  private static final class Obstacle extends IOException {

    private final transient Text reason;

    Obstacle(@Template String reason) {
      this.reason = Text.of(reason);
    }
  }

  /** Adds to {@code leftAlone} each path that stays as it is, with the reason. */
  Reversal(Copier copier, Attic attic, Cancellation cancellation, Map<String, Text> leftAlone) {
    this.attic = attic;
    this.copier = copier;
    this.cancellation = cancellation;
    this.leftAlone = leftAlone;
  }

  /**
   * Given changes in order of path, so folders before their contents, returns those it made.
   *
   * @param onlyAdding whether all that is there stays, and only what is missing comes back
   */
  List<Change> takeBack(List<Change> changes, boolean onlyAdding) {
    changes.forEach(change -> attempt(each -> consider(each, onlyAdding), change));
    Set<Path> changeKind =
        plan.stream()
            .filter(change -> change.before() != null && change.after() != null)
            .filter(Change::changesKind)
            .map(Change::file)
            .collect(Collectors.toSet());
    deepestFirst(
        change -> {
          if (Stream.iterate(change.file(), Objects::nonNull, Path::getParent)
              .anyMatch(changeKind::contains)) {
            remove(change);
          }
        });
    plan.forEach(change -> attempt(this::put, change));
    // Only now, so that a file that was moved or packed stays until it is back.
    if (!failed) {
      deepestFirst(this::remove);
    }
    deepestFirst(this::setFolderMode);
    return made.values().stream()
        .filter(change -> !Change.same(change.before(), change.after()))
        .sorted(Comparator.comparing(Change::path))
        .toList();
  }

  /** Whether something failed for a reason that may pass, such as a full disk. */
  boolean hasFailed() {
    return failed;
  }

  private void consider(Change change, boolean onlyAdding) throws IOException {
    FileVersion wanted = change.before();
    FileVersion now = current(change);
    if (Change.same(now, wanted)) {
      return;
    }
    if (!isAsLeft(now, change.after())) {
      throw new Obstacle(CHANGED);
    } else if (wanted != null && !wanted.canBeRestored()) {
      throw new Obstacle(wanted.isKept() ? "its copy is lost" : "no copy was kept");
    } else if (now != null && onlyAdding) {
      throw new Obstacle("it may be the only copy of what the cell lost");
    }
    plan.add(new Change(now, wanted));
  }

  private static boolean isAsLeft(@Nullable FileVersion now, @Nullable FileVersion left) {
    return now == null ? left == null : left != null && now.looksLike(left);
  }

  /** Removes all but a file that another is to replace, or a folder that is to stay one. */
  private void remove(Change change) throws IOException {
    FileVersion now = change.before();
    if (now != null
        && !made.containsKey(change.file())
        && (change.after() == null || change.changesKind())) {
      requireUntouched(change);
      withFolderOpen(change, this::clear);
    }
  }

  /** Makes room at a path, and destroys no content in doing so. */
  private void clear(Change change) throws IOException {
    FileVersion now = change.before();
    if (now != null && !made.containsKey(change.file())) {
      if (isFolder(now)) {
        Files.delete(change.file());
      } else {
        now = now.heldAt(attic.take(change.path(), change.file()));
      }
      made.put(change.file(), new Change(now, null));
    }
  }

  private void put(Change change) throws IOException {
    FileVersion wanted = change.after();
    if (wanted == null || (isFolder(wanted) && isFolder(change.before()))) {
      return;
    }
    requireUntouched(change);
    if (isFolder(wanted)) {
      withFolderOpen(change, opened -> Files.createDirectory(opened.file()));
    } else {
      withFolderOpen(
          change,
          opened ->
              AtomicFiles.replace(
                  opened.file(),
                  draft -> {
                    draft(draft, wanted);
                    clear(opened);
                  }));
    }
    made.merge(change.file(), change, (cleared, whole) -> new Change(cleared.before(), wanted));
    if (isFolder(wanted)) {
      Stat.setMode(change.file(), wanted.stat().mode());
    }
  }

  private void setFolderMode(Change change) throws IOException {
    FileVersion wanted = change.after();
    if (wanted != null && isFolder(wanted) && isFolder(change.before())) {
      Stat.setMode(change.file(), wanted.stat().mode());
      made.put(change.file(), change);
    }
  }

  private static void draft(Path draft, FileVersion wanted) throws IOException {
    Optional<byte[]> kept = wanted.bytes();
    if (wanted.target() != null) {
      Files.createSymbolicLink(draft, wanted.target());
    } else if (kept.isEmpty() && wanted.inAttic() != null) {
      Files.copy(wanted.inAttic(), draft, StandardCopyOption.COPY_ATTRIBUTES);
      Files.setLastModifiedTime(
          draft, FileTime.from(wanted.stat().modified(), TimeUnit.NANOSECONDS));
    } else {
      byte[] bytes = kept.orElseThrow(() -> new Obstacle("its copy is lost"));
      // Nobody else may read it before it has its own mode.
      Stat.setMode(Files.createFile(draft), OWNER_MAY_DO_ALL);
      Files.write(draft, bytes);
      Stat.setMode(draft, wanted.stat().mode());
    }
  }

  /** An unpacked archive often has read-only folders. */
  private static void withFolderOpen(Change change, Action action) throws IOException {
    Path folder = folderOf(change.file());
    if (Files.isWritable(folder)) {
      action.run(change);
      return;
    }
    int mode = Stat.of(folder).mode();
    Stat.setMode(folder, mode | OWNER_MAY_DO_ALL);
    try {
      action.run(change);
    } finally {
      Stat.setMode(folder, mode);
    }
  }

  /** Looks again at the last moment, since a long plan takes seconds. */
  private void requireUntouched(Change change) throws IOException {
    if (!isInRealFolder(change.file())) {
      throw new Obstacle("its folder is gone, or is now a link");
    }
    FileVersion expected = made.containsKey(change.file()) ? null : change.before();
    boolean untouched =
        expected == null
            ? Files.notExists(change.file(), LinkOption.NOFOLLOW_LINKS)
            : isFolder(expected)
                || expected.stat().withoutCtime().equals(Stat.of(change.file()).withoutCtime());
    if (!untouched) {
      throw new Obstacle(CHANGED);
    }
  }

  private @Nullable FileVersion current(Change change) throws IOException {
    try {
      return isInRealFolder(change.file())
          ? copier.copy(new Found(change.path(), change.file(), Stat.of(change.file()), false))
          : null;
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  /** A link on the way could lead out of the workspace, or into .git. */
  private static boolean isInRealFolder(Path file) throws IOException {
    Path folder = folderOf(file);
    return Files.isDirectory(folder) && folder.toRealPath().equals(folder);
  }

  private void deepestFirst(Action action) {
    for (int i = plan.size() - 1; i >= 0; i--) {
      attempt(action, plan.get(i));
    }
  }

  private void attempt(Action action, Change change) {
    if (cancellation.isCancelled() || leftAlone.containsKey(change.path())) {
      return;
    }
    try {
      action.run(change);
    } catch (DirectoryNotEmptyException e) {
      leftAlone.put(change.path(), Text.of("it holds other files"));
    } catch (Obstacle e) {
      leftAlone.put(change.path(), e.reason);
    } catch (IOException e) {
      leftAlone.put(change.path(), IagentException.reason(e));
      failed = true;
    }
  }

  private static Path folderOf(Path file) {
    return Objects.requireNonNull(file.getParent());
  }
}
