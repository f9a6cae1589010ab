package dev.iagent.workspace.process;

import dev.iagent.util.Cancellation;
import dev.iagent.util.CancelledException;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Secrets;
import dev.iagent.util.Stopwatch;
import dev.iagent.util.Text;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.process.Confinement.Role;
import dev.iagent.workspace.process.SearchPath.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs commands and programs in the workspace, confined, and sees to it that each one ends. */
public final class Commands implements AutoCloseable {
  public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(2);
  public static final Duration MAX_TIMEOUT = Duration.ofMinutes(10);

  // Linux refuses an argument of 128 KB.
  private static final int MAX_COMMAND_LENGTH = 120_000;
  private static final Duration POLL_PAUSE = Duration.ofMillis(2);

  private final Workspace workspace;
  private final Map<String, String> environment;
  private final Secrets secrets;
  private final Supplier<Confinement> confinement;
  private final Programs programs;
  private final Sandbox sandbox;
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
  public record Finished(Ending ending, String output) {}

  /** The confinement is asked for at each start, so a change of settings holds from the next. */
  public Commands(
      Workspace workspace,
      Map<String, String> environment,
      Secrets secrets,
      Supplier<Confinement> confinement) {
    this.workspace = workspace;
    this.environment = Map.copyOf(environment);
    this.secrets = secrets;
    this.confinement = confinement;
    this.programs = new Programs(this.environment, workspace.root());
    this.sandbox = new Sandbox(workspace, programs, secrets);
  }

  /** Whether a process that started now would be in the sandbox. */
  public boolean isSandboxed() {
    return sandbox.holds(confinement.get());
  }

  /** A few words, such as "sandbox on" or "no sandbox: switched off". */
  public Text describeSandbox() {
    return sandbox.describe(confinement.get());
  }

  /** If there is no sandbox, throws an error that says why and what to do. */
  public void checkSandbox() {
    sandbox.check(confinement.get());
  }

  /** If the sandbox has caused an error in this output, says so, with the cure. */
  public Optional<Text> explain(String output, Role role) {
    Confinement now = confinement.get();
    return sandbox.holds(now)
        ? SandboxErrors.explain(output, now.network(), path -> sandbox.hides(path, now, role))
        : Optional.empty();
  }

  /** A warning of what has been put in the sandbox's /tmp since this was last asked. */
  public Optional<Text> warningOfTemp() {
    Text files = Text.someOf(sandbox.newInTemp(), 5);
    return files.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Text.of(
                "The sandbox's own /tmp is deleted when the kernel stops, and with it `{0}`. To keep a file, write it in the workspace.",
                files));
  }

  /**
   * The places that decide whether a model's Python must ask to open a file. {@link Sandbox#places}
   * lists them.
   */
  public Map<String, Collection<Path>> places() {
    return sandbox.places(confinement.get());
  }

  /** The variables that processes get though they hold keys. */
  public Map<String, String> sharedKeys() {
    return confinement.get().keys();
  }

  /** Puts a text where processes can read it, until {@link #close}, and gives its path there. */
  public String handIn(String name, String text) {
    return Io.get(Text.of("write {0}", name), () -> sandbox.handIn(name, text, confinement.get()))
        .toString();
  }

  /** The path at which the user's processes can read a file or a folder, which may be a copy's. */
  public Path handIn(Path place) {
    return Io.get(Text.of("copy {0}", place), () -> sandbox.handIn(place, confinement.get()));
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
  public Finished run(
      String command,
      Role role,
      Duration timeout,
      Consumer<String> live,
      Cancellation cancellation) {
    return finish(command, () -> start(command, role), timeout, live, cancellation);
  }

  /** Runs an installer that the user asked for. It has the network, and may write the libraries. */
  public Finished install(
      List<String> argv,
      Map<String, String> extraEnvironment,
      Consumer<String> live,
      Cancellation cancellation) {
    Supplier<ProcessTree> installer =
        () ->
            start(
                argv, extraEnvironment, /* connected= */ false, confinement.get(), Role.INSTALLER);
    return finish("install", installer, Duration.ofDays(1), live, cancellation);
  }

  private Finished finish(
      String command,
      Supplier<ProcessTree> starter,
      Duration timeout,
      Consumer<String> live,
      Cancellation cancellation) {
    if (cancellation.isCancelled()) {
      return new Finished(new Ending.Cancelled(), "");
    }
    Capture output = capture(command, live);
    Ending ending;
    try (output) {
      ending = follow(starter.get(), output::append, timeout, POLL_PAUSE, cancellation);
    } catch (IOException e) {
      throw IagentException.couldNot(Text.of("run the command"), e);
    }
    return new Finished(ending, output.text());
  }

  /** Whether commands have left anything running. */
  public synchronized boolean runsInBackground() {
    return trees.stream().anyMatch(tree -> !tree.isConnected() && tree.hasRemains());
  }

  /** Starts a program to talk to. It lasts until it exits or is ended, or until {@link #close}. */
  public Child launch(List<String> argv, Map<String, String> extraEnvironment) {
    Confinement atStart = confinement.get();
    ProcessTree tree = start(argv, extraEnvironment, /* connected= */ true, atStart, Role.USER);
    return new Child(tree, () -> atStart.hasSameSandboxAs(confinement.get()));
  }

  /**
   * Begins to take the output of a command or a piece of code.
   *
   * @param source that command or code, which names the saved file
   * @param live takes the masked output as it comes
   */
  public Capture capture(String source, Consumer<String> live) {
    return new Capture(new OutputFile(workspace, source), secrets, live);
  }

  /** Ends every process that any command started. */
  @Override
  public synchronized void close() {
    closed = true;
    trees.forEach(ProcessTree::end);
    trees.clear();
    if (started > 0) {
      OrphanProcesses.end(mark, opened);
    }
    sandbox.close();
  }

  ProcessTree start(String command, Role role) {
    check(command);

    List<String> argv = List.of(Bash.find(programs), "-c", command, "bash");
    return start(argv, Map.of(), /* connected= */ false, confinement.get(), role);
  }

  private synchronized ProcessTree start(
      List<String> argv,
      Map<String, String> extra,
      boolean connected,
      Confinement wanted,
      Role role) {
    if (closed) {
      throw new CancelledException();
    }
    trees.removeIf(ProcessTree::isGone);
    started++;
    List<String> words = Io.get(Text.of("start a process"), () -> sandbox.wrap(argv, wanted, role));
    var plan =
        new ProcessTree.Plan(
            words, workspace.root(), variables(extra, wanted), connected, mark + started + "/");
    var tree = new ProcessTree(programs, ChildEnvironment.from(environment, secrets), plan);
    trees.add(tree);
    return tree;
  }

  private Map<String, String> variables(Map<String, String> extra, Confinement wanted) {
    var variables = new HashMap<>(wanted.keys());
    variables.putAll(extra);
    Path folder = wanted.home() == null ? null : Confinement.librariesIn(wanted.home());
    // The folder's sitecustomize.py shows any Python what %pip has installed for it.
    if (folder != null && Files.exists(folder.resolve("sitecustomize.py"))) {
      String usual = environment.getOrDefault("PYTHONPATH", "");
      variables.put("PYTHONPATH", folder + (usual.isEmpty() ? "" : File.pathSeparator + usual));
    }
    return variables;
  }

  Ending follow(
      ProcessTree tree,
      Consumer<String> output,
      Duration timeout,
      Duration pause,
      Cancellation cancellation)
      throws IOException {
    var running = new Stopwatch();
    OptionalInt code =
        tree.follow(output, pause, () -> cancellation.isCancelled() || running.isPast(timeout));
    if (closed || (code.isEmpty() && cancellation.isCancelled())) {
      return new Ending.Cancelled();
    }
    return code.isPresent() ? new Ending.Exited(code.getAsInt()) : new Ending.TimedOut();
  }

  private static void check(String command) {
    if (command.indexOf('\0') >= 0) {
      throw new IagentException("The command holds a NUL character.", "Remove it.");
    }
    if (command.getBytes(StandardCharsets.UTF_8).length > MAX_COMMAND_LENGTH) {
      throw new IagentException(
          "The command is longer than {#0} byte(s).",
          "Write it to a file and run that.",
          MAX_COMMAND_LENGTH);
    }
  }
}
