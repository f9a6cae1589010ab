package dev.iagent.front.cli;

import dev.iagent.util.Cancellation;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jline.utils.Signals;

/**
 * A command that runs as the user, on their own streams. However this process ends, a kill
 * included, the command and all that it has started end too.
 */
final class UserProgram {
  private static final String MARK = "IAGENT_PROGRAM_MARK";
  private static final Duration TIME_TO_HEAR = Duration.ofMillis(200);
  // Its input closes when we end. It shares our process group, so it says whether an interrupt was
  // for all of that, as Ctrl-C is. Linux shows the mark even in a process that has left its parent.
  private static final String WATCHER =
      """
      trap 'heard=1; echo' INT; trap '' TERM HUP PIPE
      mark=$1; read -r pid
      while heard=; read -r line || [ "$heard" ]; do [ "$line" = ended ] && pid=; done
      family() { for each; do echo $each; family $(pgrep -P $each); done; }
      left() { grep -lsz "^$mark\\$" /proc/[0-9]*/environ | cut -d/ -f3; kill -0 $pid && family $pid; }
      for signal in TERM 0 0 0 0 0 0 0 0 0 KILL KILL; do
        set -- $(left); [ $# = 0 ] && break
        kill -$signal "$@"; sleep 0.2
      done
      """;

  private UserProgram() {}

  /** Returns its exit code. */
  static int run(List<String> command, Map<String, String> variables) {
    String mark = UUID.randomUUID().toString();
    var builder = new ProcessBuilder(command).inheritIO();
    builder.environment().putAll(variables);
    builder.environment().put(MARK, mark);
    Process watcher =
        Io.get(
            Text.of("start sh"),
            () ->
                new ProcessBuilder("sh", "-c", WATCHER, "sh", MARK + "=" + mark)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start());
    var orders = new PrintStream(watcher.getOutputStream(), true, StandardCharsets.UTF_8);
    Runnable end =
        () -> {
          orders.close();
          watcher.onExit().join();
        };
    Runtime.getRuntime().addShutdownHook(new Thread(end));
    try {
      Process program = start(builder);
      orders.println(program.pid());
      Signals.register(
          "INT",
          () ->
              Io.run(
                  Text.of("pass an interrupt on"),
                  () -> passOn(program, watcher.getInputStream())));
      int code = program.onExit().join().exitValue();
      orders.println("ended");
      return code;
    } finally {
      end.run();
    }
  }

  private static Process start(ProcessBuilder builder) {
    try {
      return builder.start();
    } catch (IOException e) {
      throw new ExitCode.MisuseException(
          "Could not run {0}.",
          "Check its name, and that it is on the PATH.", builder.command().get(0));
    }
  }

  /**
   * Passes an interrupt on, unless the program got it too. A second one would cut its clean-up
   * short.
   */
  private static void passOn(Process program, InputStream heard) throws IOException {
    new Cancellation().sleep(TIME_TO_HEAR);
    if (heard.readNBytes(heard.available()).length == 0) {
      new ProcessBuilder("sh", "-c", "kill -INT " + program.pid()).start();
    }
  }
}
