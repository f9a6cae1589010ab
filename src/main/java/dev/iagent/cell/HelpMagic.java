package dev.iagent.cell;

import dev.iagent.cell.render.Views;
import dev.iagent.grammar.Invocation;
import dev.iagent.session.Session;
import dev.iagent.session.settings.Setting;
import dev.iagent.util.IagentException;
import dev.iagent.util.Spelling;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** {@code %help}. */
final class HelpMagic extends Magic {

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

  private final Supplier<List<Magic>> magics;

  HelpMagic(Supplier<List<Magic>> magics) {
    super(
        "help",
        "[NAME]",
        "Explains a magic, a tool or a setting.",
        Takes.ONE_WORD,
        List.of(),
        "%help agent");
    this.magics = magics;
  }

  @Override
  void run(Invocation call, RunningCell cell) {
    if (call.words().isEmpty()) {
      cell.show(Views.markdown(cell.words(WELCOME)));
      cell.show(Help.list(magics.get(), cell.settings().language()));
      return;
    }
    String name = call.words().get(0).replaceFirst("^[%％]+", "");
    cell.show(
        Help.on(name, magics.get(), cell.session())
            .orElseThrow(
                () ->
                    new IagentException(
                        "There is no magic, tool or setting named " + name + ".",
                        Spelling.suggest(
                            name, subjects(cell.session()), "%help alone lists the magics."))));
  }

  @Override
  List<String> suggest(Typing typing) {
    return subjects(typing.session());
  }

  private List<String> subjects(Session session) {
    return Stream.of(
            magics.get().stream().map(magic -> magic.name),
            session.tools().known().names().stream(),
            Stream.of(Setting.values()).map(Setting::key))
        .flatMap(names -> names)
        .distinct()
        .toList();
  }

  /** {@code %lsmagic}. */
  static final class LsmagicMagic extends Magic {

    private final Supplier<List<Magic>> magics;

    LsmagicMagic(Supplier<List<Magic>> magics) {
      super("lsmagic", "", "Lists the magics.", Takes.NOTHING, List.of());
      this.magics = magics;
    }

    @Override
    void run(Invocation call, RunningCell cell) {
      cell.show(Help.list(magics.get(), cell.settings().language()));
    }
  }
}
