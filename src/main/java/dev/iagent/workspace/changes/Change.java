package dev.iagent.workspace.changes;

import dev.iagent.agent.FileChange;
import dev.iagent.workspace.changes.FileVersion.Found;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What became of one path. Either side may be absent, and they need not be of one kind. */
record Change(@Nullable FileVersion before, @Nullable FileVersion after) {
  static boolean same(@Nullable FileVersion one, @Nullable FileVersion other) {
    return one == null ? other == null : other != null && one.isSameAs(other);
  }

  static boolean isFolder(@Nullable FileVersion version) {
    return version != null && version.stat().isFolder();
  }

  /** Whether a file's content is gone, and there is no copy to bring it back from. */
  boolean isLoss() {
    return before != null
        && before.stat().isFile()
        && before.size() > 0
        && !before.canBeRestored()
        && (after == null
            || after.stat().inode() != before.stat().inode()
            || after.stat().modified() != before.stat().modified()
            || after.size() != before.size());
  }

  /** Both changes as one; null if the second cancels this. */
  @Nullable Change then(Change second) {
    return same(before, second.after) ? null : new Change(before, second.after);
  }

  String path() {
    return found().path();
  }

  Path file() {
    return found().file();
  }

  Stream<FileVersion> versions() {
    return Stream.of(before, after).filter(Objects::nonNull);
  }

  boolean involvesFolder() {
    return isFolder(before) || isFolder(after);
  }

  /** Whether a folder stands on just one side. */
  boolean changesKind() {
    return isFolder(before) != isFolder(after);
  }

  /** The change as it is drawn, where folders do not count. */
  Optional<FileChange> ofFile() {
    FileVersion old = isFolder(before) ? null : before;
    FileVersion now = isFolder(after) ? null : after;
    return same(old, now) ? Optional.empty() : Optional.of(new FileChange(path(), old, now));
  }

  private Found found() {
    return Objects.requireNonNull(before == null ? after : before).found();
  }
}
