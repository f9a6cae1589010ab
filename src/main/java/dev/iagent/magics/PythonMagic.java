package dev.iagent.magics;

import dev.iagent.core.Json;
import dev.iagent.grammar.CellParser;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.workspace.TextFiles;
import java.util.List;

/** {@code %%python}. */
final class PythonMagic implements Magic {
  private static final Flag FILE = new Flag("file", "PATH", "Runs this file instead of a body.");
  private static final MagicSpec SPEC =
      new MagicSpec(
          "python",
          "[--file PATH | CODE]",
          "Runs Python in the interpreter that the agent's `python` tool uses, so the two share"
              + " variables. Shows the last expression's value and matplotlib figures.",
          MagicSpec.Takes.TEXT,
          List.of(FILE),
          List.of("%%python\nscores = [72, 88, 95]\nmax(scores)", "%python --file setup.py"));

  @Override
  public MagicSpec spec() {
    return SPEC;
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    if (call.has(FILE) != call.text().isBlank()) {
      throw SPEC.misuse(
          call.has(FILE) ? "%python takes a file or code, not both." : "There is no code to run.");
    }
    String code = call.value(FILE).map(name -> read(name, cell)).orElseGet(() -> typed(call));
    cell.runs().call("python", Json.object().put("code", code).toString(), cell.context());
  }

  @Override
  public List<String> suggest(Typing typing) {
    return typing.before().contains(FILE.typed()) ? typing.files() : List.of();
  }

  // A body keeps its leading blank lines, so that a traceback counts lines as its reader does.
  private static String typed(Invocation call) {
    return call.line().isBlank() && call.body() != null ? call.body() : call.text();
  }

  private static String read(String name, RunningCell cell) {
    return TextFiles.read(cell.session().file(name), name, CellParser.MOST_CHARACTERS);
  }
}
