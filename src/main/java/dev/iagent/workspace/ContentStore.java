package dev.iagent.workspace;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Copies of files, each named by the SHA-256 of its bytes. A copy arrives whole, by a rename, and
 * never changes, so kernels share the store with no lock.
 */
final class ContentStore {
  private static final String FORMAT = "iagent undo store 1";

  private final Path folder;
  private final Path objects;
  private final long capacity;
  private long addedSinceCount;

  private record Copy(Path file, long size, FileTime used) {}

  ContentStore(Path folder, long capacity) {
    this.folder = folder;
    this.objects = folder.resolve("objects");
    this.capacity = capacity;
    // Other kernels have been here, so the first trim must count.
    this.addedSinceCount = capacity;
  }

  /** Makes the store if need be, for this user's eyes only: it may come to hold a .env file. */
  void open() throws IOException {
    Path format = folder.resolve("format");
    if (Files.notExists(format)) {
      Files.createDirectories(folder);
      if (FileSystems.getDefault().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
      }
      startGeneration();
      AtomicFiles.write(format, (FORMAT + "\n").getBytes(StandardCharsets.UTF_8));
    }
    if (!Files.readString(format).strip().equals(FORMAT)) {
      throw new IOException("it was written by a newer iagent, or is damaged");
    }
    Files.createDirectories(objects);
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
    String hash = hash(bytes);
    Path copy = objects.resolve(hash);
    if (Files.exists(copy) && Files.size(copy) == bytes.length) {
      Files.setLastModifiedTime(copy, FileTime.from(Instant.now()));
      return hash;
    }
    // Not forced to disk, which would be slow for many files; read() checks the hash instead.
    Path draft = Files.createTempFile(objects, "draft", null);
    try {
      Files.move(Files.write(draft, bytes), copy, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    addedSinceCount += bytes.length;
    return hash;
  }

  boolean has(String hash) {
    return Files.exists(objects.resolve(hash));
  }

  /** Empty if the copy is gone or damaged. */
  Optional<byte[]> read(String hash) {
    try {
      return Optional.of(Files.readAllBytes(objects.resolve(hash)))
          .filter(bytes -> hash(bytes).equals(hash));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Removes the least recently used copies that are not needed, until the rest fit. */
  void trim(Supplier<Set<String>> needed) throws IOException {
    // Counting takes time, so it waits until enough has been added to matter.
    if (addedSinceCount < capacity / 16) {
      return;
    }
    addedSinceCount = 0;
    List<Copy> copies = oldestFirst();
    long excess = copies.stream().mapToLong(Copy::size).sum() - capacity;
    if (excess <= 0) {
      return;
    }
    Set<String> spared = needed.get();
    for (Copy copy : copies) {
      if (excess > 0 && !spared.contains(FileNames.name(copy.file()))) {
        Files.deleteIfExists(copy.file());
        excess -= copy.size();
      }
    }
    startGeneration();
  }

  private List<Copy> oldestFirst() throws IOException {
    List<Copy> copies = new ArrayList<>();
    try (var listing = Files.newDirectoryStream(objects)) {
      for (Path file : listing) {
        try {
          Stat stat = Stat.of(file);
          copies.add(new Copy(file, stat.size(), stat.modified()));
        } catch (NoSuchFileException e) {
          // Another kernel has just removed or renamed it.
        }
      }
    }
    copies.sort(Comparator.comparing(Copy::used));
    return copies;
  }

  private void startGeneration() throws IOException {
    Files.writeString(folder.resolve("generation"), UUID.randomUUID().toString());
  }

  private static String hash(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JVM has SHA-256.", e);
    }
  }
}
