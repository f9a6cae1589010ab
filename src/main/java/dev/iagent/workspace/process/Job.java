package dev.iagent.workspace.process;

import dev.iagent.util.Cancellation;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.util.Threads;
import dev.iagent.workspace.process.Commands.Ending;
import dev.iagent.workspace.process.Confinement.Role;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** A command that runs in the background, and the output that nobody has looked at yet. */
public final class Job {
  private static final int MAX_UNREAD = 1_000_000;
  private static final Duration POLL_PAUSE = Duration.ofMillis(20);

  private final Commands commands;
  private final String command;
  private final ProcessTree tree;
  private final Cancellation stop = new Cancellation();
  private final CompletableFuture<Ending> ending;
  private final StringBuilder unread = new StringBuilder();
  private final Redraws redraws = new Redraws(this::add);
  private long dropped;

  /**
   * What has happened since the last look.
   *
   * @param ending empty while the command runs
   * @param dropped how many characters before the output were lost for want of room
   */
  public record News(Optional<Ending> ending, long dropped, String output) {}

  Job(Commands commands, String command, Role role, Duration timeout) {
    this.commands = commands;
    this.command = command;
    this.tree = commands.start(command, role);
    this.ending =
        CompletableFuture.supplyAsync(
            () -> follow(timeout), work -> Threads.start("background-command", work));
  }

  public boolean isRunning() {
    return !ending.isDone();
  }

  /** Takes the new output. */
  public synchronized News look() {
    Optional<Ending> end = Optional.ofNullable(ending.getNow(null));
    redraws.flush();
    return news(end, take(unread.length()));
  }

  /** Takes the new lines and gives those that are wanted. An unfinished line waits for its end. */
  public synchronized News look(Predicate<String> wanted) {
    Optional<Ending> end = Optional.ofNullable(ending.getNow(null));
    redraws.flushLines();
    String lines = take(end.isPresent() ? unread.length() : unread.lastIndexOf("\n") + 1);
    var chosen = new StringBuilder();
    lines.lines().filter(wanted).forEach(line -> chosen.append(line).append('\n'));
    return news(end, chosen.toString());
  }

  /** Ends the command, or whatever it has left running. */
  public void kill() {
    stop.cancel();
    if (ending.join() instanceof Ending.Exited) {
      tree.end();
    }
  }

  private Ending follow(Duration timeout) {
    try (var masked = commands.secrets().masking(this::draw)) {
      return Io.get(
          Text.of("read the command's output"),
          () -> commands.follow(tree, masked, timeout, POLL_PAUSE, stop));
    } finally {
      synchronized (this) {
        redraws.close();
      }
    }
  }

  private synchronized void draw(String text) {
    redraws.accept(text);
  }

  private synchronized void add(String text) {
    unread.append(text);
    if (unread.length() > MAX_UNREAD) {
      int excess = unread.length() - MAX_UNREAD;
      int end = Character.isLowSurrogate(unread.charAt(excess)) ? excess + 1 : excess;
      dropped += unread.codePointCount(0, end);
      unread.delete(0, end);
    }
  }

  private String take(int length) {
    String text = unread.substring(0, length);
    unread.delete(0, length);
    return text;
  }

  private News news(Optional<Ending> end, String text) {
    Capture output = commands.capture(command, piece -> {});
    try (output) {
      output.append(text);
    }
    var news = new News(end, dropped, output.text());
    dropped = 0;
    return news;
  }
}
