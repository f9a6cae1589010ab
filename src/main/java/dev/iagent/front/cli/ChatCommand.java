package dev.iagent.front.cli;

import dev.iagent.agent.RunReport;
import dev.iagent.cell.Cell;
import dev.iagent.cell.CellRunner;
import dev.iagent.cell.render.ReportJson;
import dev.iagent.front.cli.ExitCode.MisuseException;
import dev.iagent.front.cli.TypedCells.ChatHistory;
import dev.iagent.session.Session;
import dev.iagent.util.Answers;
import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jline.terminal.Terminal;
import org.jline.terminal.spi.SystemStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code iagent chat}. */
@Command(name = "chat", description = "A chat in the terminal, with the magics of a notebook.")
final class ChatCommand implements Callable<Integer> {
  private static final String WELCOME =
      "Type a task, a %magic or a !command. Also: help, clear, quit.";
  private static final Set<String> GOODBYES = Set.of("quit", "exit");
  private static final Map<String, String> SHORTHANDS = Map.of("clear", "%reset", "help", "%help");

  @Mixin SessionOptions options = new SessionOptions();

  @Override
  public Integer call() {
    Session session = options.open();
    var notebook = new CellRunner(session);
    var console = new Console(options.json ? SystemStream.Error : SystemStream.Output, notebook);
    Terminal terminal = console.terminal().orElse(null);
    if (terminal == null) {
      var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
      return converse(new PipedCells(input, notebook), notebook, console);
    }
    terminal.writer().println(WELCOME);
    var history = new ChatHistory(session.settings().home(), session.secrets());
    converse(new TypedCells(terminal, notebook, history), notebook, console);
    return ExitCode.DONE;
  }

  private int converse(CellSource cells, CellRunner notebook, Console console) {
    int exitCode = ExitCode.DONE;
    for (var next = cells.next(); next.isPresent(); next = cells.next()) {
      String code = next.get();
      String word = Answers.plain(code).replaceFirst("^/", "");
      if (GOODBYES.contains(word)) {
        break;
      }
      if (!code.isBlank()) {
        int ending = run(SHORTHANDS.getOrDefault(word, code), notebook, console);
        cells.ran(code);
        // The rest of a script would run unasked.
        if (ending == ExitCode.INTERRUPTED && console.terminal().isEmpty()) {
          return ending;
        }
        exitCode = Math.max(exitCode, ending);
      }
    }
    return exitCode;
  }

  private int run(String code, CellRunner notebook, Console console) {
    var cell = new Cell(code, null, List.of());
    RunReport report =
        console.run(
            (screen, person, stop) ->
                notebook.reportOn(() -> notebook.run(cell, screen, person, stop)));
    Optional.ofNullable(report.failure()).ifPresent(Console::complain);
    if (options.json) {
      System.out.println(ReportJson.of(report));
    }
    return ExitCode.of(report.failure());
  }

  /** Cells from a pipe or a file, which end where they would if they were typed. */
  private record PipedCells(BufferedReader input, CellRunner runner) implements CellSource {
    @Override
    public Optional<String> next() {
      List<String> lines = new ArrayList<>();
      for (String line = readLine(); line != null; line = readLine()) {
        lines.add(Texts.withoutBom(line));
        boolean indentedGap = !line.isEmpty() && line.isBlank();
        if (!indentedGap && runner.isComplete(String.join("\n", lines))) {
          break;
        }
      }
      return lines.isEmpty() ? Optional.empty() : Optional.of(String.join("\n", lines));
    }

    private @Nullable String readLine() {
      try {
        String line = input.readLine();
        if (line != null && (line.contains(Utf8.GARBLED) || line.contains("\0"))) {
          throw new MisuseException("The input is not UTF-8 text.", "Convert it to UTF-8.");
        }
        return line;
      } catch (IOException e) {
        throw IagentException.couldNot("read standard input", e);
      }
    }
  }
}
