package dev.iagent.workspace.changes;

import dev.iagent.agent.FileChange;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.FullPaths;
import dev.iagent.workspace.Workspace;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file, link or folder as it was at one moment: all that is needed to put it back.
 *
 * @param hash names a file's bytes in the store; null if they were not kept
 * @param target where a link points
 * @param inAttic the file itself, once it has been taken out of the workspace
 */
record FileVersion(
    Found found,
    @Nullable String hash,
    @Nullable Path target,
    @Nullable Path inAttic,
    ContentStore store)
    implements FileChange.Content {

  Stat stat() {
    return found.stat();
  }

  @Override
  public long size() {
    return stat().size();
  }

  @Override
  public Optional<byte[]> bytes() {
    if (target != null) {
      return Optional.of(target.toString().getBytes(StandardCharsets.UTF_8));
    }
    return hash == null ? Optional.empty() : store.read(hash);
  }

  boolean isKept() {
    return hash != null || target != null || stat().isFolder();
  }

  FileVersion heldAt(Path place) {
    return new FileVersion(found, hash, target, place, store);
  }

  /**
   * This version as it would be in another workspace. Paths into a fork's copy are rewritten, since
   * that copy may be gone.
   */
  FileVersion in(Workspace other) {
    Path root = other.root();
    var there = new Found(found.path(), FileNames.resolve(root, found.path()), stat(), false);
    Path own = found.file().resolve("../".repeat(found.path().split("/", -1).length)).normalize();
    if (target != null) {
      return new FileVersion(there, hash, FileTree.moved(target, own, root), inAttic, store);
    }
    String moved =
        own.equals(other.original()) ? hash : hashWith(new FullPaths(own, other.original()));
    return new FileVersion(there, moved, null, inAttic, store);
  }

  private @Nullable String hashWith(FullPaths paths) {
    return bytes()
        .map(old -> Io.get(Text.of("write {0}", found.path()), () -> store.add(paths.moveIn(old))))
        .orElse(hash);
  }

  boolean canBeRestored() {
    return stat().isFolder() || bytes().isPresent() || (inAttic != null && Files.exists(inAttic));
  }

  /**
   * Where bytes cannot be compared, size, time and mode stand for them. A restored file has those.
   */
  boolean looksLike(FileVersion other) {
    return (isKept() && other.isKept())
        ? isSameAs(other)
        : stat().mode() == other.stat().mode()
            && size() == other.size()
            && stat().modified() == other.stat().modified();
  }

  boolean isSameAs(FileVersion other) {
    if (!isKept() || !other.isKept()) {
      return stat().equals(other.stat());
    }
    return stat().mode() == other.stat().mode()
        && Objects.equals(hash, other.hash)
        && Objects.equals(target, other.target);
  }

  /**
   * A file, link or folder that a scan came upon.
   *
   * @param path from the workspace, with forward slashes
   * @param settled whether an equal {@code stat} later on proves that the bytes are the same
   */
  record Found(String path, Path file, Stat stat, boolean settled) {
    @SuppressWarnings("ReferenceEquality") // Most are taken over, and a record's equals is slow.
    boolean isStill(Found later) {
      return settled && (this == later || stat.equals(later.stat));
    }
  }
}
