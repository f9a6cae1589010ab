package dev.iagent.cell;

import dev.iagent.cell.render.Views;
import dev.iagent.grammar.Invocation;
import dev.iagent.grammar.PlainCells;
import dev.iagent.util.IagentException;
import dev.iagent.util.Spelling;
import dev.iagent.util.Text;
import java.util.List;

/** {@code %help}. */
record HelpMagic(Help help) implements Magic {
  private static final String WELCOME =
      """
      ### A cell is a task for an agent

      Type what you want done, and watch each step. The conversation carries from cell to cell, and running a cell again rewinds to it.

      ```
      Write hello.py with a function greet(name), and run it.
      ```

      A line that starts with `%` is a magic, and one that starts with `!` is a shell command.
      `%help NAME` explains one with examples, as does Shift-Tab; Tab completes.
      """;

  private static final String WELCOME_TO_CODE =
      """
      ### A cell is {0}
      Its code can ask the model with `llm`, and run a task with `agent`. A line can be a task too:

      ```
      %agent What is in this folder?
      ```

      A line that starts with `%` is a magic, and one that starts with `!` is a shell command.
      `%help NAME` explains one with examples, as does Shift-Tab; Tab completes.
      """;

  @Override
  public Declaration declaration() {
    return new Declaration(
        "%help [NAME]",
        "Explains a magic, a tool or a setting.", Takes.ONE_WORD, List.of(), "%help agent");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    if (call.words().isEmpty()) {
      PlainCells plain = cell.plainCells();
      String welcome =
          plain == PlainCells.TASKS
              ? cell.words(WELCOME)
              : cell.words(WELCOME_TO_CODE, plain.title);
      cell.show(Views.markdown(welcome, cell.trace().viewer()));
      cell.show(help.list());
      return;
    }
    String name = call.words().get(0).replaceFirst("^[%％]+", "");
    cell.show(help.on(name).orElseThrow(() -> unknown(name)));
  }

  private IagentException unknown(String name) {
    return new IagentException(
        Text.of("There is no magic, tool or setting named {0}.", name),
        Spelling.suggest(name, help.subjects(), Text.of("%help alone lists the magics.")));
  }

  @Override
  public List<String> suggest(Typing typing) {
    return help.subjects();
  }

  /** {@code %lsmagic}. */
  record LsmagicMagic(Help help) implements Magic {
    @Override
    public Declaration declaration() {
      return new Declaration("%lsmagic", "Lists the magics.", Takes.NOTHING, List.of());
    }

    @Override
    public void run(Invocation call, RunningCell cell) {
      cell.show(help.list());
    }
  }
}
