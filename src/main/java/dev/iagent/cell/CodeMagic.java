package dev.iagent.cell;

import dev.iagent.grammar.CellParser;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.session.Interpreters;
import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.util.TextFiles;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** {@code %%python} and {@code %%java}, which hand their body, or a file, to an interpreter. */
final class CodeMagic extends Magic {
  private static final Flag FILE = new Flag("file", "PATH", "Runs this file instead of a body.");

  private final Function<Interpreters, Interpreter> interpreter;

  private CodeMagic(
      String name,
      Function<Interpreters, Interpreter> interpreter,
      String description,
      String... examples) {
    super(name, "[--file PATH | CODE]", description, Takes.TEXT, List.of(FILE), examples);
    this.interpreter = interpreter;
  }

  static Magic python() {
    return new CodeMagic(
        "python",
        Interpreters::python,
        "Runs Python as IPython does, in the interpreter that the agent's `python` tool uses. `from iagent import llm, agent, tools` reaches the notebook's model, agents and tools. A function under `@tool` becomes a tool.",
        "%%python\nscores = [72, 88, 95]\nmax(scores)",
        "%%python\n@tool\ndef double(n: int):\n    \"Doubles a number.\"\n    return 2 * n",
        "%python --file setup.py");
  }

  static Magic java() {
    return new CodeMagic(
        "java",
        Interpreters::java,
        "Runs Java in a JShell that lasts between cells, and shows the last expression's value. `llm(…)`, `agent(…)` and `tools` need no import. A"
            + " method under `@Tool(\"description\")` becomes a tool.",
        "%%java\nvar scores = List.of(72, 88, 95);\nCollections.max(scores)",
        "%%java\n@Tool(\"Doubles a number.\")\nint twice(int n) { return 2 * n; }",
        "%java --file tools.jsh");
  }

  @Override
  void run(Invocation call, RunningCell cell) {
    if (call.has(FILE) != call.text().isBlank()) {
      throw misuse(
          call.has(FILE)
              ? "%" + name + " takes a file or code, not both."
              : "There is no code to run.");
    }
    String code = call.value(FILE).map(name -> read(name, cell)).orElseGet(() -> typed(call));
    Set<String> builtIn = cell.session().tools().builtInNames();
    var place =
        new Interpreter.Cell(
            call.value(FILE).map(file -> cell.settings().file(file).toString()).orElse(""),
            cell.source().count(),
            cell.source().isHidden(),
            cell.magics());
    try {
      cell.runCode(
          interpreter.apply(cell.session().workbench().interpreters()).forCell(place), code);
    } finally {
      builtIn.removeAll(cell.session().tools().builtInNames());
      builtIn.forEach(
          name -> cell.warn("Your `" + name + "` replaces the built-in tool of that name."));
    }
  }

  @Override
  List<String> suggest(Typing typing) {
    return typing.before().contains(FILE.typed()) ? typing.files() : List.of();
  }

  // A body keeps its leading blank lines, so that an error counts lines as its reader does.
  private static String typed(Invocation call) {
    return call.line().isBlank() && call.body() != null ? call.body() : call.text();
  }

  private static String read(String name, RunningCell cell) {
    return TextFiles.read(cell.settings().file(name), name, CellParser.MAX_CHARACTERS);
  }
}
