package dev.iagent.cell;

import dev.iagent.grammar.CellParser.Command;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A {@code %name} command. Each is a record of the parts that it uses. Its parsing, help,
 * completion and reference page come from what it declares.
 */
interface Magic {
  /** What follows the flags. */
  enum Takes {
    NOTHING(0),
    ONE_WORD(1),
    WORDS(Integer.MAX_VALUE),
    /** Words, and as {@code %%name} the rest of the cell. */
    WORDS_AND_BODY(Integer.MAX_VALUE),
    /** The rest of the line and of the cell, as typed. */
    TEXT(0);

    private final int mostWords;

    Takes(int mostWords) {
      this.mostWords = mostWords;
    }
  }

  /** {@code synopsis} is the name, with its %, and what may follow. */
  record Declaration(
      String synopsis, Text summary, Takes takes, List<Flag> flags, List<String> examples) {
    Declaration(
        String synopsis,
        @Template String summary,
        Takes takes,
        List<Flag> flags,
        String... examples) {
      this(synopsis, Text.of(summary), takes, flags, List.of(examples));
    }
  }

  Declaration declaration();

  void run(Invocation call, RunningCell cell);

  /** What could stand where the user is typing, apart from flags and the files that they name. */
  default List<String> suggest(Typing typing) {
    return List.of();
  }

  default String name() {
    return declaration().synopsis().substring(1).split(" ", 2)[0];
  }

  default boolean takesBody() {
    return declaration().takes() == Takes.TEXT || declaration().takes() == Takes.WORDS_AND_BODY;
  }

  default Invocation parse(Command command) {
    if (command.body() != null && !takesBody()) {
      throw misuse("%{0} takes no body, so it is written with one %.", name());
    }
    Takes takes = declaration().takes();
    List<Flag> flags = declaration().flags();
    Invocation call =
        takes == Takes.TEXT
            ? Invocation.ofText(command, flags)
            : Invocation.ofWords(command, flags);
    if (call.words().size() > takes.mostWords) {
      throw unexpected(call.words().get(takes.mostWords));
    }
    return call;
  }

  /** Reads all the commands before any runs, so that a misspelt flag stops every line. */
  static Runnable prepare(List<Command> commands, Map<String, Magic> magics, RunningCell cell) {
    List<Runnable> prepared = new ArrayList<>();
    for (Command command : commands) {
      Magic magic = Objects.requireNonNull(magics.get(command.name()));
      Invocation call = magic.parse(command);
      prepared.add(() -> magic.run(call, cell));
    }
    return () -> {
      for (Runnable command : prepared) {
        cell.context().cancellation().throwIfCancelled();
        command.run();
      }
    };
  }

  default IagentException unexpected(String word) {
    return misuse(
        "%{0} did not expect '{1}' (a name with spaces needs quotes).",
        name(), Texts.cutEnd(word, 60));
  }

  default IagentException misuse(@Template String problem, Object... arguments) {
    return new IagentException(
        Text.of(problem, arguments), Text.of("Usage: {0}", declaration().synopsis()));
  }
}
