package dev.iagent.front.cli;

import dev.iagent.cell.Cell;
import dev.iagent.cell.CellRunner;
import dev.iagent.front.cli.TypedCells.ChatHistory;
import dev.iagent.session.Session;
import dev.iagent.util.Answers;
import dev.iagent.util.Text;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jline.terminal.Terminal;
import org.jline.terminal.spi.SystemStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code iagent chat}. */
@Command(name = "chat", description = "A chat in the terminal, with the magics of a notebook.")
final class ChatCommand implements Callable<Integer> {
  private static final Set<String> GOODBYES = Set.of("quit", "exit");
  private static final Map<String, String> SHORTHANDS = Map.of("clear", "%reset", "help", "%help");

  @Mixin SessionOptions options = new SessionOptions();

  @Override
  public Integer call() {
    Session session = options.open();
    var notebook = new CellRunner(session);
    var console =
        new Console(
            options.json ? SystemStream.Error : SystemStream.Output, notebook, options.voice());
    Terminal terminal = console.terminal().orElse(null);
    if (terminal == null) {
      var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
      return converse(new PipedCells(input, notebook)::next, notebook, console);
    }
    Text welcome = Text.of("Type a task, a %magic or a !command. Also: help, clear, quit.");
    terminal.writer().println(options.voice().words(welcome));
    var history = new ChatHistory(session.settings().home(), options.voice());
    converse(new TypedCells(terminal, notebook, history)::next, notebook, console);
    return ExitCode.DONE;
  }

  private int converse(Supplier<Optional<String>> cells, CellRunner notebook, Console console) {
    int exitCode = ExitCode.DONE;
    for (var next = cells.get(); next.isPresent(); next = cells.get()) {
      String code = next.get();
      String word = Answers.plain(code).replaceFirst("^/", "");
      if (GOODBYES.contains(word)) {
        break;
      }
      if (!code.isBlank()) {
        int ending = run(SHORTHANDS.getOrDefault(word, code), notebook, console);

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
    return options.conclude(
        console.run(
            (screen, person, stop) ->
                notebook.reportOn(() -> notebook.run(cell, screen, person, stop))));
  }
}
