package dev.iagent.model.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.RunContext;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Json;
import dev.iagent.util.LineFile;
import dev.iagent.util.LineFormat;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds each paid reply to a recording that other kernels may be adding to. Under a lock on the
 * file, it reads what they have added, and only then numbers its own turns and appends them.
 */
final class Additions extends Recorder {
  // The system's locks belong to a process, so they do not keep its sessions apart.
  private static final Object IN_PROCESS = new Object();

  private final Secrets secrets;
  private final Set<TurnRecorder> waiting = new LinkedHashSet<>();
  private final List<ObjectNode> outsideTurns = new ArrayList<>();

  private @Nullable Object fileKey;
  private long bytesRead = -1;

  Additions(Recording recording, Path path, Secrets secrets) {
    super(recording, path);
    this.secrets = secrets;
  }

  @Override
  public boolean onlyAdds() {
    return true;
  }

  @Override
  public synchronized Optional<Text> flush() {
    return waiting.isEmpty() && outsideTurns.isEmpty() ? Optional.empty() : write();
  }

  private Optional<Text> write() {
    try {
      synchronized (IN_PROCESS) {
        Io.run(writing(), this::writeUnderLock);
      }
      return Optional.empty();
    } catch (IagentException e) {
      return Optional.of(e.text());
    }
  }

  /** Reads the replies that other kernels have added. */
  synchronized void readAdded() {
    long size = path().toFile().length();
    if (size > 0 && size != bytesRead) {
      var unused = write(); // A failure is reported when there is something to write.
    }
  }

  @Override
  synchronized void replied(TurnRecorder take) {
    ended(List.of(take), take.run, false);
    var unused = flush(); // The end of the run tries again, and reports a failure.
  }

  /** An unfinished run's replies are kept too, so the next run does not pay for them again. */
  @Override
  void ended(List<TurnRecorder> takes, RunContext context, boolean answered) {
    takes.stream().filter(take -> take.hasLiveReply && take.hasUnwritten()).forEach(waiting::add);
  }

  @Override
  synchronized void addOutsideTurns(List<ObjectNode> lines) {
    outsideTurns.addAll(recording.lacking(lines));
    var unused = flush();
  }

  private void writeUnderLock() throws IOException {
    Files.createDirectories(path().toAbsolutePath().resolveSibling(""));
    try (var file = FileChannel.open(path(), CREATE, READ, WRITE);
        var unused = file.lock()) {
      catchUp(file);
      append(file, outsideTurns);
      outsideTurns.clear();
      for (TurnRecorder take : List.copyOf(waiting)) {
        take.write(
            "branches",
            take.replay.map(played -> played.match.root()).orElse(0),
            lines -> append(file, lines));
        waiting.remove(take);
        catchUp(file);
      }
      catchUp(file);
    }
  }

  /** Reads what is new in the file, and leaves it ending in a whole line. */
  private void catchUp(FileChannel file) throws IOException {
    if (file.size() == 0) {
      // If it has been deleted, it is made again.
      append(
          file,
          Stream.concat(Stream.of(Recording.FORMAT.header()), recording.lines().stream()).toList());
      bytesRead = -1;
    }
    Object key = Files.readAttributes(path(), BasicFileAttributes.class).fileKey();
    boolean isAnother = bytesRead < 0 || file.size() < bytesRead || !Objects.equals(key, fileKey);
    long start = isAnother ? 0 : bytesRead;
    LineFormat.checkSize(path(), file.size());
    var bytes = ByteBuffer.allocate((int) (file.size() - start));
    while (bytes.hasRemaining() && file.read(bytes, start + bytes.position()) > 0) {}
    String text = TextFiles.decode(bytes.array());
    if (isAnother) {
      recording.readAnew(text);
    } else {
      recording.read(Recording.FORMAT.header() + "\n" + text);
    }
    int whole = bytes.limit();
    while (whole > 0 && bytes.get(whole - 1) != '\n') {
      whole--;
    }
    if (whole < bytes.limit()) {
      if (Json.parseObject(text.substring(text.lastIndexOf('\n') + 1)).isPresent()) {
        file.write(ByteBuffer.wrap(new byte[] {'\n'}), file.size());
      } else {
        file.truncate(start + whole);
      }
    }
    fileKey = key;
    bytesRead = file.size();
  }

  private void append(FileChannel file, List<? extends JsonNode> lines) {
    var bytes = ByteBuffer.wrap(LineFile.text(lines, secrets).getBytes(UTF_8));
    Io.run(writing(), () -> LineFile.append(file, path(), bytes));
  }
}
