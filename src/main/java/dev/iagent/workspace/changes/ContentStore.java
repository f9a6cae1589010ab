package dev.iagent.workspace.changes;

import dev.iagent.util.AtomicFiles;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Hashes;
import dev.iagent.workspace.FileTree;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Copies of files, each named by the SHA-256 of its bytes. A name only ever gets the same bytes,
 * and reading checks them, so kernels share the store with no lock.
 */
final class ContentStore {
  private static final String FORMAT = "iagent undo store 1";

  private final Path folder;
  private final Path objects;
  private final long capacity;

  private long addedSinceCount;

  private record Copy(Path file, long size, long used) {}

  ContentStore(Path folder, long capacity) {
    this.folder = folder;
    this.objects = folder.resolve("objects");
    this.capacity = capacity;
    // Other kernels have been here, so the first trim must count.
    this.addedSinceCount = capacity;
  }

  /**
   * Makes the store if need be, for this user's eyes only: it may come to hold a .env file. Returns
   * whether its format is ours.
   */
  boolean open() throws IOException {
    Path format = folder.resolve("format");
    if (Files.notExists(format)) {
      AtomicFiles.makePrivateFolder(folder);
      startGeneration();
      AtomicFiles.write(format, (FORMAT + "\n").getBytes(StandardCharsets.UTF_8));
    }
    if (!Files.readString(format).strip().equals(FORMAT)) {
      return false;
    }
    if (!Files.isDirectory(objects)) { // Else each look would pay for an exception.
      Files.createDirectories(objects);
    }
    return true;
  }

  /** A token that changes whenever any kernel removes copies. */
  String generation() {
    try {
      return Files.readString(folder.resolve("generation"));
    } catch (IOException e) {
      return "";
    }
  }

  /** Keeps the bytes and returns their hash. */
  String add(byte[] bytes) throws IOException {
    String hash = Hashes.sha256(bytes);
    Path copy = objects.resolve(hash);
    if (Files.isRegularFile(copy) && Arrays.equals(Files.readAllBytes(copy), bytes)) {
      touch(hash);
      return hash;
    }
    // No draft and no wait for the disk, which would be slow for many files.
    Files.write(copy, bytes);
    addedSinceCount += bytes.length;
    return hash;
  }

  /** Counts a copy as just used. */
  void touch(String hash) {
    try {
      Files.setLastModifiedTime(objects.resolve(hash), FileTime.from(Instant.now()));
    } catch (IOException e) {
      // A lost copy is named when it is needed.
    }
  }

  boolean has(String hash) {
    return Files.exists(objects.resolve(hash));
  }

  /** Empty if the copy is gone or damaged. */
  Optional<byte[]> read(String hash) {
    try {
      return Optional.of(Files.readAllBytes(objects.resolve(hash)))
          .filter(bytes -> Hashes.sha256(bytes).equals(hash));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /**
   * Removes copies until the rest fit: those that are not needed, least recently used first, and
   * then the needed ones from the last.
   */
  void trim(Supplier<Stream<String>> needed, Cancellation cancellation) throws IOException {
    // Counting takes time, so it waits until enough has been added to matter.
    if (addedSinceCount < capacity / 16) {
      return;
    }
    List<Copy> copies = oldestFirst(cancellation);
    addedSinceCount = 0;
    long excess = copies.stream().mapToLong(Copy::size).sum() - capacity;
    if (excess <= 0) {
      return;
    }
    Map<Path, Integer> ranks = new HashMap<>();
    needed.get().forEachOrdered(hash -> ranks.putIfAbsent(objects.resolve(hash), ranks.size()));
    copies.sort(Comparator.comparing(copy -> -ranks.getOrDefault(copy.file(), ranks.size())));
    for (Copy copy : copies) {
      if (excess > 0 && !cancellation.isCancelled()) {
        Files.deleteIfExists(copy.file());
        excess -= copy.size();
      }
    }
    startGeneration();
  }

  private List<Copy> oldestFirst(Cancellation cancellation) throws IOException {
    List<Copy> copies = new ArrayList<>();
    for (Path copy : FileTree.list(objects, any -> true, Integer.MAX_VALUE)) {
      cancellation.throwIfCancelled();
      // Both are 0 if another kernel has just removed it.
      copies.add(new Copy(copy, copy.toFile().length(), copy.toFile().lastModified()));
    }
    copies.sort(Comparator.comparing(Copy::used));
    return copies;
  }

  private void startGeneration() throws IOException {
    Files.writeString(folder.resolve("generation"), UUID.randomUUID().toString());
  }
}
