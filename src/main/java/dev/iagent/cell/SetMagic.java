package dev.iagent.cell;

import dev.iagent.cell.render.Table;
import dev.iagent.grammar.Invocation;
import dev.iagent.grammar.Words;
import dev.iagent.session.Variables;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code %set}. */
record SetMagic(Variables variables) implements Magic {
  @Override
  public Declaration declaration() {
    return new Declaration(
        "%set [NAME VALUE]",
        "Sets a variable, which `{{NAME}}` puts into a task. Alone, it lists them. With `%%set`,"
            + " the body is the value.",
        Takes.WORDS_AND_BODY,
        List.of(),
        "%set language French\nSay good morning in {{language}}.");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    if (call.words().isEmpty() && call.body() == null) {
      if (variables.texts().isEmpty()) {
        cell.say("No variables yet.");
      } else {
        cell.show(table(variables.texts()));
      }
      return;
    }
    Words.Pair pair = assignment(call);
    variables.set(pair.name(), pair.value());
    cell.say(Text.verbatim("`" + pair.name() + "` = " + Texts.cutEnd(pair.value(), 200)));
  }

  /** NAME VALUE, NAME=VALUE, NAME = VALUE, or NAME and a body. */
  private Words.Pair assignment(Invocation call) {
    List<String> words = call.words();
    if (call.body() != null) {
      if (words.size() != 1) {
        throw misuse("%%set takes one name, and the value as its body.");
      }
      return new Words.Pair(words.get(0), call.text());
    }
    Optional<Words.Pair> joined =
        Words.Pair.of(words.get(0)).flatMap(pair -> Words.Pair.of(String.join(" ", words)));
    if (joined.isPresent()) {
      return joined.get();
    }
    if (words.size() == 1) {
      throw misuse("%set needs a value after the name.");
    }
    int from = words.size() > 2 && words.get(1).equals("=") ? 2 : 1;
    return new Words.Pair(words.get(0), String.join(" ", words.subList(from, words.size())));
  }

  static Table table(Map<String, String> variables) {
    var table =
        Table.of(Table.Column.code(Text.of("Variable")), Table.Column.text(Text.of("Value")));
    variables.forEach((name, value) -> table.row(name, Texts.cutEnd(value, 500)));
    return table;
  }

  @Override
  public List<String> suggest(Typing typing) {
    return List.copyOf(variables.texts().keySet());
  }
}
