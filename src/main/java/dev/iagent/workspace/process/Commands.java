package dev.iagent.workspace.process;

import dev.iagent.workspace.Workspace;
import dev.iagent.core.Cancellation;
import dev.iagent.core.CancelledException;
import dev.iagent.core.IagentException;
import dev.iagent.core.Secrets;
import dev.iagent.core.Texts;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/** Runs shell commands in the workspace, and sees to it that each one ends. */
public final class Commands implements AutoCloseable {
  public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(2);
  public static final Duration LONGEST_TIMEOUT = Duration.ofMinutes(10);

  // Linux refuses an argument of 128 KB.
  private static final int LONGEST_COMMAND = 120_000;

  private final Workspace workspace;
  private final Map<String, String> environment;
  private final Secrets secrets;
  private final String mark = UUID.randomUUID() + "/";
  private final Instant opened = Instant.now();
  private final Set<ProcessTree> trees = new HashSet<>();
  private long started;
  private volatile boolean closed;

  /** How a command came to its end. */
  public sealed interface Ending {
    record Exited(int code) implements Ending {}

    record TimedOut() implements Ending {}

    record Cancelled() implements Ending {}
  }

  /**
   * What became of a command.
   *
   * @param output both streams in the order of writing, masked, and cut in the middle if long
   */
  public record Outcome(Ending ending, String output) {}

  public Commands(Workspace workspace, Map<String, String> environment, Secrets secrets) {
    this.workspace = workspace;
    this.environment = Map.copyOf(environment);
    this.secrets = secrets;
  }

  /** The keys that are kept out of output. */
  public Secrets secrets() {
    return secrets;
  }

  /**
   * Runs a command to its end. What it leaves running in the background lasts until {@link #close}.
   *
   * @param live takes the masked output as it comes, on the calling thread
   */
  public Outcome run(
      String command, Duration timeout, Consumer<String> live, Cancellation cancellation) {
    check(command);
    if (cancellation.isCancelled()) {
      return new Outcome(new Ending.Cancelled(), "");
    }
    var whole = new OutputFile(workspace, command);
    var kept = new BoundedOutput(whole);
    Ending ending;
    try (whole;
        var masked = secrets.masking(kept.andThen(live));
        var output = new Utf8Sink(masked)) {
      ending = follow(start(command), output, timeout, cancellation);
    } catch (IOException e) {
      throw IagentException.couldNot("run the command", e);
    }
    return new Outcome(ending, kept.text());
  }

  /** Ends every process that any command started. */
  @Override
  public synchronized void close() {
    closed = true;
    trees.forEach(ProcessTree::end);
    trees.clear();
    if (started > 0) {
      Strays.end(mark, opened);
    }
  }

  private synchronized ProcessTree start(String command) throws IOException {
    if (closed) {
      throw new CancelledException();
    }
    trees.removeIf(ProcessTree::isGone);
    workspace.ran(command);
    started++;
    var childEnvironment = ChildEnvironment.from(environment, secrets);
    var tree = ProcessTree.start(command, workspace.root(), childEnvironment, mark + started + "/");
    trees.add(tree);
    return tree;
  }

  private Ending follow(
      ProcessTree tree, Utf8Sink output, Duration timeout, Cancellation cancellation)
      throws IOException {
    long deadline = System.nanoTime() + timeout.toNanos();
    OptionalInt code = OptionalInt.empty();
    try {
      while (code.isEmpty() && !cancellation.isCancelled() && System.nanoTime() - deadline < 0) {
        code = tree.poll(output);
      }
    } finally {
      if (code.isEmpty()) {
        tree.end();
      }
    }
    tree.collectLastOutput(output);
    if (closed || (code.isEmpty() && cancellation.isCancelled())) {
      return new Ending.Cancelled();
    }
    return code.isPresent() ? new Ending.Exited(code.getAsInt()) : new Ending.TimedOut();
  }

  private static void check(String command) {
    if (command.indexOf('\0') >= 0) {
      throw new IagentException("The command holds a NUL character.", "Remove it.");
    }
    if (command.getBytes(StandardCharsets.UTF_8).length > LONGEST_COMMAND) {
      throw new IagentException(
          "The command is longer than " + Texts.count(LONGEST_COMMAND, "byte") + ".",
          "Write it to a file and run that.");
    }
  }
}
