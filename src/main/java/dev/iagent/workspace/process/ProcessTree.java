package dev.iagent.workspace.process;

import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.util.Threads;
import dev.iagent.util.Utf8Sink;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.process.SearchPath.Programs;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A command and all that it starts. Java cannot make or signal a process group, so a small bash
 * supervisor does. Its standard input is a lifeline: when that closes, even because the kernel was
 * killed, the group is killed too.
 */
final class ProcessTree {
  // Scripts are sent on standard input, since Java would garble non-ASCII arguments under some
  // locales. They run outside the sandbox, so "command -p" keeps them from the user's PATH.
  private static final String SCRIPT =
      """
      {
        cd -- %s || exit
        exec 3>&2 2>/dev/null
        set -m
        start() { export %s; exec %s; }
        %s
      }
      """;
  // The output comes back on standard error, and the exit code on standard output.
  private static final String RUN_UNATTENDED =
      """
      start </dev/null >&3 2>&3 3>&- &
      group=$!
      exec 3>&-
      { read -r; kill -KILL -- -$group $$; } <&0 >/dev/null &
      lifeline=$!
      set +m
      wait $group
      echo $?
      while kill -0 -- -$group; do command -p sleep 1; done
      kill $lifeline
      exit
      """;
  // The lifeline doubles as the program's input.
  private static final String RUN_CONNECTED =
      """
      { start < <(trap '' INT; command -p cat 3>&-; kill -KILL 0) 2>&3 3>&-; } <&0 &
      group=$!
      exec 3>&- >&- <&-
      set +m
      wait $group
      code=$?
      kill -KILL -- -$group
      exit $code
      """;
  private static final Duration TIME_TO_END = Duration.ofMillis(500);

  private final Process supervisor;
  private final Plan plan;
  private final Instant started = Instant.now();
  private volatile @Nullable Instant exited;
  private volatile boolean leftNothing;

  /**
   * What to start.
   *
   * @param connected whether its three streams are the supervisor's
   * @param mark carried by each of its processes, for {@link OrphanProcesses} to find
   */
  record Plan(
      List<String> argv, Path folder, Map<String, String> extra, boolean connected, String mark) {
    private String script() {
      var exports = new ArrayList<String>();
      extra.forEach((name, value) -> exports.add(name + "=" + value));
      exports.add(OrphanProcesses.VARIABLE + "=" + mark);
      if (connected && File.separatorChar == '\\') {
        // Git Bash would turn an argument such as /c into C:/.
        exports.addAll(List.of("MSYS_NO_PATHCONV=1", "MSYS2_ARG_CONV_EXCL=*"));
      }
      return SCRIPT.formatted(
          Bash.quote(FileNames.text(folder)),
          Bash.quote(exports),
          Bash.quote(argv),
          (connected ? RUN_CONNECTED : RUN_UNATTENDED).strip());
    }
  }

  ProcessTree(Programs programs, Map<String, String> variables, Plan plan) {
    // With -p, the supervisor runs no start-up file.
    var builder = new ProcessBuilder(Bash.find(programs), "-p", "-s");
    ChildEnvironment.apply(variables, builder);
    this.plan = plan;
    this.supervisor = Io.get(Text.of("start a process"), builder::start);
    Io.run(Text.of("start a process"), () -> send(plan.script()));
  }

  void send(String text) throws IOException {
    supervisor.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
    supervisor.getOutputStream().flush();
  }

  Process supervisor() {
    return supervisor;
  }

  /** Passes on its output until it gives an exit code, or until it {@code mustEnd} and is ended. */
  OptionalInt follow(Consumer<String> text, Duration pause, BooleanSupplier mustEnd)
      throws IOException {
    OptionalInt code = OptionalInt.empty();
    try (var output = new Utf8Sink(text)) {
      try {
        while (code.isEmpty() && !mustEnd.getAsBoolean()) {
          code = poll(output, pause);
        }
      } finally {
        if (code.isEmpty()) {
          end();
        }
      }
      output.write(waitingBytes(supervisor.getErrorStream()));
    }
    // What background processes write later is dropped.
    Threads.start("command-drain", this::discardOutput);
    return code;
  }

  // A blocking read would not do: a background process can hold the pipe open for ever.
  private OptionalInt poll(OutputStream output, Duration pause) throws IOException {
    byte[] bytes = waitingBytes(supervisor.getErrorStream());
    output.write(bytes);
    if (bytes.length == 0) {
      LockSupport.parkNanos(pause.toNanos());
    }
    boolean gone = isGone();
    byte[] report = waitingBytes(supervisor.getInputStream());
    if (report.length > 0) {
      exited = Instant.now();
      return OptionalInt.of(Integer.parseInt(new String(report, StandardCharsets.UTF_8).strip()));
    }
    return gone ? OptionalInt.of(supervisor.exitValue()) : OptionalInt.empty();
  }

  boolean isConnected() {
    return plan.connected();
  }

  /**
   * Whether any of its processes still runs. After the command exits, its sandbox gets a moment to
   * end.
   */
  boolean hasRemains() {
    Instant since = exited;
    if (since != null && !leftNothing && !isGone() && OrphanProcesses.CAN_BE_FOUND) {
      // The supervisor lingers for dead processes too, until the system has collected them.
      do {
        leftNothing = OrphanProcesses.find(plan.mark(), started).isEmpty();
      } while (!leftNothing && Instant.now().isBefore(since.plusMillis(100)));
    }
    return !leftNothing && !isGone();
  }

  boolean isGone() {
    return !supervisor.isAlive();
  }

  /**
   * Kills the whole group at once, so that no further command starts. Then kills the processes that
   * left the group.
   */
  void end() {
    List<ProcessHandle> descendants = isGone() ? List.of() : supervisor.descendants().toList();
    if (plan.connected() && !isGone()) {
      // Its lifeline may be clogged with input that it has not read.
      supervisor.children().forEach(ProcessHandle::destroyForcibly);
    }
    try {
      supervisor.getOutputStream().close();
      supervisor.waitFor(TIME_TO_END.toMillis(), TimeUnit.MILLISECONDS);
    } catch (IOException e) {
      // The lifeline is already broken.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    descendants.forEach(ProcessHandle::destroyForcibly);
    supervisor.toHandle().destroyForcibly();
    OrphanProcesses.end(plan.mark(), started);
  }

  private void discardOutput() {
    try (InputStream rest = supervisor.getErrorStream()) {
      rest.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      // The pipe is closed, so no writer can be stuck on it.
    }
  }

  private static byte[] waitingBytes(InputStream pipe) throws IOException {
    return pipe.readNBytes(pipe.available());
  }
}
