package dev.iagent.workspace;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts the files of one scan into the store, until its time or its room is used up. */
final class Copier {
  static final int LARGEST_FILE = 10 << 20;

  private final ContentStore store;
  private final Instant scanned;
  private final long deadline;
  private long room;
  private int passedOver;
  private @Nullable IOException failure;

  Copier(ContentStore store, Instant scanned, long room, Duration time) {
    this.store = store;
    this.scanned = scanned;
    this.room = room;
    this.deadline = System.nanoTime() + time.toNanos();
    try {
      store.open();
    } catch (IOException e) {
      failure = e;
    }
  }

  /** Counts a file that is already in the store against the room. */
  void reserve(long bytes) {
    room -= bytes;
  }

  FileVersion copy(Scan.Found found) {
    return new FileVersion(found.stat(), keep(found), found.stat().isSettledAt(scanned), store);
  }

  /** How many files there was no time or room for. */
  int passedOver() {
    return passedOver;
  }

  /** Why the store cannot be used, if it cannot. */
  Optional<IOException> failure() {
    return Optional.ofNullable(failure);
  }

  private @Nullable String keep(Scan.Found found) {
    long size = found.stat().size();
    if (failure != null || size > LARGEST_FILE) {
      return null;
    }
    if (size > room || System.nanoTime() - deadline > 0) {
      passedOver++;
      return null;
    }
    byte[] bytes = read(found);
    if (bytes == null || bytes.length > LARGEST_FILE) {
      return null;
    }
    try {
      room -= size;
      return store.add(bytes);
    } catch (IOException e) {
      failure = e;
      return null;
    }
  }

  private static byte @Nullable [] read(Scan.Found found) {
    try {
      if (found.stat().isLink()) {
        return Files.readSymbolicLink(found.file()).toString().getBytes(StandardCharsets.UTF_8);
      }
      // The file may have grown since the scan.
      try (InputStream in = Files.newInputStream(found.file())) {
        return in.readNBytes(LARGEST_FILE + 1);
      }
    } catch (IOException e) {
      return null;
    }
  }
}
