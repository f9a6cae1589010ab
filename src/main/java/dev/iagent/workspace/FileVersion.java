package dev.iagent.workspace;

import dev.iagent.core.FileChange;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file or a link as it was at one moment: all that is needed to put it back.
 *
 * @param hash names the bytes, or a link's target, in the store; null if they were not kept
 * @param settled whether an equal {@code stat} later on proves that the bytes are the same
 */
record FileVersion(Stat stat, @Nullable String hash, boolean settled, ContentStore store)
    implements FileChange.Content {

  @Override
  public long size() {
    return stat.size();
  }

  @Override
  public Optional<byte[]> bytes() {
    return hash == null ? Optional.empty() : store.read(hash);
  }

  boolean isSameAs(FileVersion other) {
    if (hash == null || other.hash == null) {
      return stat.equals(other.stat);
    }
    return hash.equals(other.hash) && stat.mode() == other.stat.mode();
  }
}
