package dev.iagent.model.local;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.iagent.agent.Event;
import dev.iagent.agent.RunContext;
import dev.iagent.util.Hashes;
import dev.iagent.util.IagentException;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import dev.iagent.util.net.NetworkFailure;
import dev.iagent.util.net.Sender;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.net.HttpURLConnection;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import okhttp3.Response;

/**
 * Copies one file to this computer. It grows as NAME.part, which the next try goes on with, and
 * gets its real name only once it is whole and checked.
 */
final class Download {
  private static final int BUFFER_BYTES = 1 << 18;
  private static final Duration PAUSE = Duration.ofMillis(200);

  private final RemoteFile source;
  private final Path target;
  private final Path part;
  private final Path version;
  private final RunContext context;
  private final String name;
  private long done;

  Download(RemoteFile source, Path target, RunContext context) {
    this.source = source;
    this.target = target;
    this.context = context;
    this.name = target.getFileName().toString();
    this.part = target.resolveSibling(name + ".part");
    this.version = target.resolveSibling(name + ".version");
  }

  /** Completes it, and then says how that went. */
  void run() {
    Text outcome = Text.of("Stopped before `{0}` was downloaded.", name);
    try {
      outcome = Text.of("Downloaded `{0}`, {1}.", name, size(complete()));
    } finally {
      boolean resumable = done > 0 && Files.exists(part);
      Text kept = Text.of("The first {0} are kept for the next try.", size(done));
      context.emit(new Event.Progress(resumable ? outcome.then(kept) : outcome, /* over= */ true));
    }
  }

  /** Returns the file's size, once it is whole. */
  long complete() {
    try (FileChannel lock = openLock()) {
      while (lock.tryLock() == null) {
        show("Waiting for another notebook, which is downloading `{0}`…", name);
        context.cancellation().sleep(PAUSE);
      }
      if (!Files.exists(target)) {
        fetch();
      }
      return Files.size(target);
    } catch (FileSystemException e) {
      throw IagentException.couldNot(Text.of("save {0}", target), e);
    } catch (IOException e) {
      context.cancellation().throwIfCancelled();
      throw e instanceof NetworkFailure failure
          ? failure.explained()
          : source.failure(IagentException.reason(e));
    }
  }

  private FileChannel openLock() throws IOException {
    Files.createDirectories(Objects.requireNonNull(target.getParent()));
    return FileChannel.open(target.resolveSibling(name + ".lock"), CREATE, WRITE);
  }

  private void fetch() throws IOException {
    show("Asking {0} for `{1}`…", source.host(), name);
    RemoteFile.Facts facts = source.describe(context.cancellation());
    if (!Files.exists(version) || !Files.readString(version).equals(facts.version())) {
      Files.deleteIfExists(part);
      Files.writeString(version, facts.version());
    }
    done = Files.exists(part) ? Files.size(part) : 0;
    requireRoom(facts.size() - done);
    Sender.Handler<Long> saver = response -> save(response, facts);
    if (done < facts.size()
        && source.get(done + "-", context.cancellation(), saver) < facts.size()) {
      throw source.failure(Text.of("the connection closed early"));
    }
    check(facts);
    Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
    Files.delete(version);
  }

  private void requireRoom(long bytes) throws IOException {
    long free = Files.getFileStore(version).getUsableSpace();
    if (free < bytes) {
      throw new IagentException(
          "{0} needs {1} more, and the disk has {2} free.",
          "Make room, or set XDG_CACHE_HOME to a folder on another disk.",
          target,
          size(bytes),
          size(free));
    }
  }

  private long save(Response response, RemoteFile.Facts facts) throws IOException {
    done = response.code() == HttpURLConnection.HTTP_PARTIAL ? done : 0;
    InputStream bytes = response.body().byteStream();
    try (var file = new RandomAccessFile(part.toFile(), "rw")) {
      file.setLength(done);
      file.seek(done);
      var buffer = new byte[BUFFER_BYTES];
      for (int count = 0; count >= 0 && done <= facts.size(); count = bytes.read(buffer)) {
        file.write(buffer, 0, count);
        done += count;
        long percent = 100 * done / facts.size();
        show(
            "Downloading `{0}` from {1}: {2} of {3} ({4}%)",
            name, source.host(), size(done), size(facts.size()), percent);
      }
      file.getFD().sync(); // Or a power cut could leave the real name on half the bytes.
      return done;
    }
  }

  private void check(RemoteFile.Facts facts) throws IOException {
    show("Checking `{0}`…", name);
    boolean sound =
        done == facts.size()
            && done > 0
            && (!name.endsWith(".gguf") || new Weights(part).isGguf())
            && (facts.sha256().isEmpty() || facts.sha256().get().equals(Hashes.sha256(part)));
    if (!sound) {
      Files.deleteIfExists(part);
      throw new IagentException(
          Text.of("What {0} sent as {1} is damaged, or is another file.", source.host(), name),
          Text.of("Run the cell again to download it afresh.").then(source.mirrorAdvice()));
    }
  }

  private void show(@Template String news, Object... arguments) {
    context.emit(new Event.Progress(Text.of(news, arguments), /* over= */ false));
  }

  static String size(long bytes) {
    return String.format(Locale.ROOT, "%,.1f MB", bytes / 1e6);
  }
}
