package dev.iagent.util;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A JSON Lines file that grows a line at a time, with keys masked. Its entries stay in memory, so
 * the next write makes up for a failed one, and makes the file again if it has gone or been cut.
 * Nothing is touched until the first entry comes, which replaces an older file of the same format.
 */
public final class LineFile {
  /** Writes a whole file, atomically. */
  public interface Writer {
    void write(Path file, byte[] bytes) throws IOException;
  }

  private final Path path;
  private final LineFormat format;
  private final Lazy<String> headerLine;
  private final Secrets secrets;
  private final Writer writer;
  private final List<JsonNode> entries = new ArrayList<>();
  private final List<JsonNode> unwritten = new ArrayList<>();
  private boolean started;

  public LineFile(Path path, LineFormat format, Secrets secrets) {
    this(path, format, format.header(), secrets, AtomicFiles::write);
  }

  public LineFile(Path path, LineFormat format, JsonNode header, Secrets secrets, Writer writer) {
    this.path = path;
    this.format = format;
    this.headerLine = new Lazy<>(() -> header + "\n");
    this.secrets = secrets;
    this.writer = writer;
  }

  public Path path() {
    return path;
  }

  /** Adds entries, and writes all or none of them. {@link #flush} says why not. */
  public synchronized void add(List<? extends JsonNode> added) {
    entries.addAll(added);
    unwritten.addAll(added);
    try {
      write();
    } catch (IOException e) {
      // They wait for the next write.
    }
  }

  /** Writes whatever the file lacks, or says why it cannot. {@code name} is what to call it. */
  public synchronized Optional<IagentException> flush(Text name) {
    try {
      if (!entries.isEmpty()) {
        write();
      }
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(IagentException.couldNot(Text.of("write {0}", name), e));
    }
  }

  /** Frees the memory of entries that the file can do without, should it be made again. */
  public synchronized void forget(Predicate<JsonNode> needless) {
    entries.removeIf(needless);
  }

  private void write() throws IOException {
    if (!(started && Files.isRegularFile(path) && append())) {
      rewrite();
    }
    unwritten.clear();
  }

  /** Returns false if the file has lost its header, or ends in a torn line. Other edits stay. */
  private boolean append() throws IOException {
    try (var file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      long end = file.size();
      var last = ByteBuffer.allocate(1);
      file.read(last, Math.max(0, end - 1));
      boolean endsLine = last.get(0) == '\n';
      if (!hasHeader(file) || (!endsLine && !endsInEntry())) {
        return false;
      }
      ByteBuffer bytes =
          ByteBuffer.wrap(((endsLine ? "" : "\n") + text(unwritten, secrets)).getBytes(UTF_8));
      append(file, path, bytes);
      return true;
    }
  }

  /** Adds all of the bytes, or takes back the part that was written. */
  public static void append(FileChannel file, Path path, ByteBuffer bytes) throws IOException {
    long end = file.size();
    LineFormat.checkSize(path, end + bytes.remaining());
    try {
      while (bytes.hasRemaining()) {
        file.write(bytes, end + bytes.position());
      }
    } catch (IOException e) {
      file.truncate(end);
      throw e;
    }
  }

  // Parsing it for each entry shows in a profile.
  private boolean hasHeader(FileChannel file) throws IOException {
    byte[] written = headerLine.get().getBytes(UTF_8);
    var found = ByteBuffer.allocate(written.length);
    file.read(found, 0);
    return Arrays.equals(found.array(), written) || format.headerOf(path).isPresent();
  }

  // Some editors save a file with no line end after its last line.
  private boolean endsInEntry() throws IOException {
    String text = TextFiles.decode(Files.readAllBytes(path));
    return Json.parseObject(text.substring(text.lastIndexOf('\n') + 1)).isPresent();
  }

  private void rewrite() throws IOException {
    started = false;
    if (!format.mayReplace(path)) {
      throw new FileSystemException(path.toString(), null, "another file has taken its place");
    }
    byte[] bytes = (headerLine.get() + text(entries, secrets)).getBytes(UTF_8);
    LineFormat.checkSize(path, bytes.length);
    writer.write(path, bytes);
    started = true;
  }

  public static String text(List<? extends JsonNode> some, Secrets secrets) {
    return secrets.mask(some.stream().map(entry -> entry + "\n").collect(joining()));
  }
}
