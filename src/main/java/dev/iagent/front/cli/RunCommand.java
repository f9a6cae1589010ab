package dev.iagent.front.cli;

import dev.iagent.agent.RunReport;
import dev.iagent.cell.CellRunner;
import dev.iagent.front.cli.ExitCode.MisuseException;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jline.terminal.spi.SystemStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code iagent run}. */
@Command(
    name = "run",
    description = "Runs one task. The answer goes to standard output, the trace to standard error.",
    footer = "%nExit codes: 0 done, 1 could not finish, 2 misuse, 130 interrupted.")
final class RunCommand implements Callable<Integer> {
  private static final int MAX_BYTES = 1_000_000;

  @Mixin SessionOptions options = new SessionOptions();

  @Parameters(
      paramLabel = "TASK",
      arity = "1..*",
      description = "The task, or - to read it from standard input.")
  List<String> words = new ArrayList<>();

  @Override
  public Integer call() {
    RunReport report = run();
    if (report.failure() == null && !options.json) {
      System.out.println(TextScreen.harmless(report.answer()).stripTrailing());
    }
    return options.conclude(report);
  }

  private RunReport run() {
    try {
      var notebook = new CellRunner(options.open());
      String task = task();
      return new Console(SystemStream.Error, notebook, options.voice())
          .run((screen, person, stop) -> notebook.runTask(task, screen, person, stop));
    } catch (IagentException e) {
      return RunReport.empty(e);
    }
  }

  private String task() {
    String task = words.equals(List.of("-")) ? standardInput() : String.join(" ", words);
    if (task.isBlank()) {
      throw new MisuseException("The task is empty.", "Say what the agent should do.");
    }
    if (task.contains(Utf8.GARBLED) || task.contains("\0")) {
      throw new MisuseException("The task is not UTF-8 text.", "Convert it to UTF-8.");
    }
    return task.strip();
  }

  private static String standardInput() {
    byte[] bytes =
        Io.get(Text.of("read standard input"), () -> System.in.readNBytes(MAX_BYTES + 1));
    if (bytes.length > MAX_BYTES) {
      throw new MisuseException("The task is over 1 MB.", "Save it, and name the file instead.");
    }
    return TextFiles.decode(bytes);
  }
}
