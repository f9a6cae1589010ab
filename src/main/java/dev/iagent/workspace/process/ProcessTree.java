package dev.iagent.workspace.process;

import dev.iagent.workspace.FileNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * A command and all that it starts. Java cannot make or signal a process group, so a small bash
 * supervisor does. Its standard input is a lifeline: when that closes, even because the kernel was
 * killed, the group is killed too.
 */
final class ProcessTree {
  // Sent on standard input, since Java would garble non-ASCII arguments under some locales. The
  // command's output comes back on standard error, and its exit code on standard output.
  private static final String SUPERVISOR =
      """
      {
        cd -- %s || exit
        exec 3>&2 2>/dev/null
        set -m
        %s=%s "$BASH" -c %s bash </dev/null >&3 2>&3 3>&- &
        group=$!
        exec 3>&-
        { read -r; kill -KILL -- -$group $$; } <&0 >/dev/null &
        lifeline=$!
        set +m
        wait $group
        echo $?
        while kill -0 -- -$group; do sleep 1; done
        kill $lifeline
        exit
      }
      """;
  private static final Duration POLL_PAUSE = Duration.ofMillis(2);
  private static final Duration TIME_TO_END = Duration.ofMillis(500);

  private final Process supervisor;
  private final String mark;
  private final Instant started;

  private ProcessTree(Process supervisor, String mark, Instant started) {
    this.supervisor = supervisor;
    this.mark = mark;
    this.started = started;
  }

  /** Starts a command. Each of its processes carries {@code mark}, for {@link Strays} to find. */
  static ProcessTree start(String command, Path folder, Map<String, String> variables, String mark)
      throws IOException {
    // With -p, the supervisor runs no start-up file.
    var builder = new ProcessBuilder(Bash.find(variables), "-p", "-s");
    ChildEnvironment.apply(variables, builder);
    Instant now = Instant.now();
    Process supervisor = builder.start();
    String script =
        SUPERVISOR.formatted(
            Bash.quote(FileNames.text(folder)), Strays.VARIABLE, mark, Bash.quote(command));
    supervisor.getOutputStream().write(script.getBytes(StandardCharsets.UTF_8));
    supervisor.getOutputStream().flush();
    return new ProcessTree(supervisor, mark, now);
  }

  /**
   * Passes on new output, or pauses briefly, and gives the exit code once there is one. A blocking
   * read would not do: a background process can hold the pipe open for ever.
   */
  OptionalInt poll(OutputStream output) throws IOException {
    if (copyWaitingOutput(output) == 0) {
      LockSupport.parkNanos(POLL_PAUSE.toNanos());
    }
    boolean gone = isGone();
    byte[] report = waitingBytes(supervisor.getInputStream());
    if (report.length > 0) {
      return OptionalInt.of(Integer.parseInt(new String(report, StandardCharsets.UTF_8).strip()));
    }
    return gone ? OptionalInt.of(supervisor.exitValue()) : OptionalInt.empty();
  }

  /** Passes on what is still in the pipe. What background processes write later is dropped. */
  void collectLastOutput(OutputStream output) throws IOException {
    copyWaitingOutput(output);
    var drain = new Thread(this::discardOutput, "iagent-command-drain");
    drain.setDaemon(true);
    drain.start();
  }

  boolean isGone() {
    return !supervisor.isAlive();
  }

  /** Kills the group at one stroke, so that no next command starts, then whatever has left it. */
  void end() {
    List<ProcessHandle> descendants = isGone() ? List.of() : supervisor.descendants().toList();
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
    Strays.end(mark, started);
  }

  private int copyWaitingOutput(OutputStream output) throws IOException {
    byte[] bytes = waitingBytes(supervisor.getErrorStream());
    output.write(bytes);
    return bytes.length;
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
