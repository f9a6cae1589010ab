package dev.iagent.magics;

import dev.iagent.core.IagentException;
import dev.iagent.core.Texts;
import dev.iagent.grammar.Command;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import java.util.List;

/**
 * The one declaration of a magic. Its parsing, help, completion and reference page come from it.
 *
 * @param usage what follows the name
 */
record MagicSpec(
    String name,
    String usage,
    String summary,
    Takes takes,
    List<Flag> flags,
    List<String> examples) {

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

  boolean takesBody() {
    return takes == Takes.TEXT || takes == Takes.WORDS_AND_BODY;
  }

  String synopsis() {
    return ("%" + name + " " + usage).strip();
  }

  Invocation parse(Command command) {
    if (command.body() != null && !takesBody()) {
      throw misuse("%" + name + " takes no body, so it is written with one %.");
    }
    Invocation call =
        takes == Takes.TEXT
            ? Invocation.ofText(command, flags)
            : Invocation.ofWords(command, flags);
    if (call.words().size() > takes.mostWords) {
      throw unexpected(call.words().get(takes.mostWords));
    }
    return call;
  }

  IagentException unexpected(String word) {
    String extra = Texts.cutEnd(word, 60);
    return misuse(
        "%" + name + " did not expect '" + extra + "' (a name with spaces needs quotes).");
  }

  IagentException misuse(String problem) {
    return new IagentException(problem, "Usage: " + synopsis());
  }
}
