package dev.iagent.workspace.changes;

import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.workspace.changes.FileVersion.Found;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Puts files into the store, until its time or its room is used up. */
final class Copier {
  static final int MAX_FILE_SIZE = 10 << 20;

  private final ContentStore store;
  private final BooleanSupplier outOfTime;
  private long room;
  private int passedOver;
  private @Nullable Text failure;

  Copier(ContentStore store, long room, BooleanSupplier outOfTime) {
    this.store = store;
    this.room = room;
    this.outOfTime = outOfTime;
    try {
      failure = store.open() ? null : Text.of("it was written by a newer iagent, or is damaged");
    } catch (IOException e) {
      failure = IagentException.reason(e);
    }
  }

  /** Counts a file that is already in the store against the room. */
  void reserve(long bytes) {
    room -= bytes;
  }

  FileVersion copy(Found found) {
    String hash = found.stat().isFile() ? keep(found) : null;
    return new FileVersion(found, hash, found.stat().isLink() ? target(found) : null, null, store);
  }

  /** What is at a path now, if anything that can be seen is. */
  Optional<FileVersion> copyNow(String path, Path file) {
    try {
      return Optional.of(copy(new Found(path, file, Stat.of(file), false)));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Marks a copy as just used, so that another kernel's trimming takes it last. */
  void renew(@Nullable FileVersion version) {
    if (version != null && version.hash() != null && !outOfTime.getAsBoolean()) {
      store.touch(version.hash());
    }
  }

  /** How many files there was no time or room for. */
  int passedOver() {
    return passedOver;
  }

  /** Why the store cannot be used, if it cannot. */
  Optional<Text> failure() {
    return Optional.ofNullable(failure);
  }

  private @Nullable String keep(Found found) {
    long size = found.stat().size();
    if (failure != null || size > MAX_FILE_SIZE) {
      return null;
    }
    if (size > room || outOfTime.getAsBoolean()) {
      passedOver++;
      return null;
    }
    byte[] bytes = read(found);
    if (bytes == null) {
      return null;
    }
    try {
      room -= size;
      return store.add(bytes);
    } catch (IOException e) {
      failure = IagentException.reason(e);
      return null;
    }
  }

  /** Null if the file cannot be read, or has grown since the scan. */
  private static byte @Nullable [] read(Found found) {
    try (InputStream in = Files.newInputStream(found.file())) {
      byte[] bytes = in.readNBytes((int) found.stat().size() + 1);
      return bytes.length > found.stat().size() ? null : bytes;
    } catch (IOException e) {
      return null;
    }
  }

  private static @Nullable Path target(Found link) {
    try {
      return Files.readSymbolicLink(link.file());
    } catch (IOException e) {
      return null;
    }
  }
}
