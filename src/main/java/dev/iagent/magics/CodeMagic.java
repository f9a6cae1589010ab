package dev.iagent.magics;

import dev.iagent.core.Json;
import dev.iagent.grammar.CellParser;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.workspace.TextFiles;
import java.util.List;

/** A magic that hands its body, or a file, to the tool that has the magic's name. */
abstract sealed class CodeMagic implements Magic permits JavaMagic, PythonMagic {
  private static final Flag FILE = new Flag("file", "PATH", "Runs this file instead of a body.");

  private final MagicSpec spec;

  CodeMagic(String name, String description, List<String> examples) {
    this.spec =
        new MagicSpec(
            name,
            "[--file PATH | CODE]",
            description,
            MagicSpec.Takes.TEXT,
            List.of(FILE),
            examples);
  }

  @Override
  public MagicSpec spec() {
    return spec;
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    if (call.has(FILE) != call.text().isBlank()) {
      throw spec.misuse(
          call.has(FILE)
              ? "%" + spec.name() + " takes a file or code, not both."
              : "There is no code to run.");
    }
    String code = call.value(FILE).map(name -> read(name, cell)).orElseGet(() -> typed(call));
    cell.runs().call(spec.name(), Json.object().put("code", code).toString(), cell.context());
  }

  @Override
  public List<String> suggest(Typing typing) {
    return typing.before().contains(FILE.typed()) ? typing.files() : List.of();
  }

  // A body keeps its leading blank lines, so that an error counts lines as its reader does.
  private static String typed(Invocation call) {
    return call.line().isBlank() && call.body() != null ? call.body() : call.text();
  }

  private static String read(String name, RunningCell cell) {
    return TextFiles.read(cell.settings().file(name), name, CellParser.MOST_CHARACTERS);
  }
}
