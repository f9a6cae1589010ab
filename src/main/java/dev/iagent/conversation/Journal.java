package dev.iagent.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.iagent.agent.Event;
import dev.iagent.agent.Listener;
import dev.iagent.agent.Span;
import dev.iagent.util.AtomicFiles;
import dev.iagent.util.LineFile;
import dev.iagent.util.LineFormat;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import dev.iagent.util.Threads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Appends a cell's spans to a private JSON Lines file, so that {@link #read} can make the same tree
 * again. The file is made when a run first starts. It is written on another thread, so that a step
 * does not wait for it, and a failure to write stops nothing.
 */
public final class Journal implements Listener, AutoCloseable {
  public static final LineFormat FORMAT = new LineFormat("iagent-journal", 1, Text.of("journal"));
  private static final Duration KEPT = Duration.ofDays(30);
  // One thread, which ends when it is idle, since the process may be somebody else's program.
  private static final Executor WRITER =
      new ThreadPoolExecutor(
          0,
          1,
          2,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          work -> Threads.unstarted("journal", work));
  // A quick run is written in one go, once it is over.
  private static final Executor SOON =
      CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, WRITER);
  private static final Set<Path> SWEPT = ConcurrentHashMap.newKeySet();

  private final Supplier<Path> place;
  private final Secrets secrets;
  private List<Span.Entry> unwritten = new ArrayList<>();
  private volatile boolean hasRun;
  private boolean isWriteDue;
  private Listener next = entry -> {};
  // Only the writer's thread changes these three.
  private final JournalLines form = new JournalLines();
  private volatile @Nullable Path file;
  private boolean hasFailed;

  /** {@code place} names a new file. It is asked only if there is something to write. */
  public Journal(Supplier<Path> place, Secrets secrets) {
    this.place = place;
    this.secrets = secrets;
  }

  /** Hands each event on to another listener too. */
  public synchronized Journal alsoTo(Listener other) {
    next = other;
    return this;
  }

  @Override
  public synchronized void onEvent(Span.Entry entry) {
    next.onEvent(entry);
    Event event = entry.event();
    if (event instanceof Event.Delta || event instanceof Event.Passing) {
      return;
    }
    if (event instanceof Event.Failed) {
      // A failed request has no reply, so write the text that had arrived.
      Stream.of(
              new Event.ThinkingDelta(secrets.maskUnfinished(entry.span().thinking())),
              new Event.TextDelta(secrets.maskUnfinished(entry.span().text())))
          .filter(delta -> !delta.text().isEmpty())
          .forEach(delta -> unwritten.add(new Span.Entry(delta, entry.span(), entry.time())));
    }
    unwritten.add(entry);
    hasRun |= event instanceof Event.Header;
    if (hasRun && !isWriteDue) {
      isWriteDue = true;
      SOON.execute(this::write);
    }
  }

  /** Has the rest written now. */
  @Override
  public void close() {
    if (hasRun) {
      WRITER.execute(this::write);
    }
  }

  /** Writes what is pending, and returns the file. Empty if no run has started. */
  public Optional<Path> file() {
    close();
    awaitAll();
    return Optional.ofNullable(file);
  }

  /** The folder of all journals. */
  public static Path folderIn(Path home) {
    return home.resolve("runs");
  }

  /** Waits until each journal that is closed is in its file. */
  public static void awaitAll() {
    CompletableFuture.runAsync(() -> {}, WRITER).join();
  }

  /**
   * Makes a journal's tree again, and tells {@code listener} of each event as it is added.
   *
   * @return a warning that names the torn lines left out, if any were
   */
  public static Optional<Text> read(Path file, String name, Listener listener) {
    var reader = new JournalReader();
    awaitAll();
    String text = TextFiles.readLoosely(file, name, LineFormat.MAX_BYTES);
    return FORMAT.read(name, text, line -> listener.onEvent(reader.add(line)));
  }

  private synchronized List<Span.Entry> takeUnwritten() {
    List<Span.Entry> taken = unwritten;
    unwritten = new ArrayList<>();
    isWriteDue = false;
    return taken;
  }

  private void write() {
    List<Span.Entry> entries = takeUnwritten();
    if (hasFailed || entries.isEmpty()) {
      return;
    }
    try {
      Path to = file == null ? create() : file;
      file = to;
      String lines = LineFile.text(entries.stream().map(form::write).toList(), secrets);
      try (var channel = FileChannel.open(to, StandardOpenOption.WRITE)) {
        LineFile.append(channel, to, ByteBuffer.wrap(lines.getBytes(UTF_8)));
      }
    } catch (IOException | RuntimeException e) {
      // Lines after a gap would name spans that the file lacks.
      hasFailed = true;
      System.getLogger("dev.iagent")
          .log(
              System.Logger.Level.WARNING, "The journal ends early: " + secrets.mask(e.toString()));
    }
  }

  private Path create() throws IOException {
    Path made = place.get();
    AtomicFiles.writeInPrivateFolder(made, (FORMAT.header() + "\n").getBytes(UTF_8));
    Path folder = Objects.requireNonNull(made.getParent());
    if (SWEPT.add(folder)) {
      long oldest = Instant.now().minus(KEPT).toEpochMilli();
      try (Stream<Path> files = Files.list(folder)) {
        files
            .filter(old -> old.toFile().lastModified() < oldest && FORMAT.headerOf(old).isPresent())
            .forEach(old -> old.toFile().delete());
      }
    }
    return made;
  }
}
