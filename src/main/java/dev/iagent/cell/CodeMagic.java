package dev.iagent.cell;

import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.conversation.History;
import dev.iagent.grammar.CellParser;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.grammar.PlainCells;
import dev.iagent.session.ToolRegistry;
import dev.iagent.session.Workbenches;
import dev.iagent.session.data.SavedCell;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.interpreters.CodeException;
import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.util.Credentials;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** {@code %%python} and {@code %%java}, which hand their body, or a file, to an interpreter. */
record CodeMagic(
    PlainCells language,
    Map<String, Magic> magics,
    ToolRegistry tools,
    Workbenches workbenches,
    History history,
    Settings settings,
    LastRun lastRun)
    implements Magic {
  private static final Flag FILE = new Flag("file", "PATH", "Runs this file instead of a body.");

  private static final Set<String> OUR_ERRORS = Set.of("AgentError", "UnknownTool", "UsageError");
  private static final Pattern PROSE =
      Pattern.compile("\\p{Lu}\\p{Ll}+ \\w|\\p{IsHan}[^=(\\n]*(\\n|$)");

  @Override
  public Declaration declaration() {
    return language == PlainCells.PYTHON
        ? new Declaration(
            "%python [--file PATH | CODE]",
            "Runs Python as IPython does, in the interpreter that the agent's `python` tool uses. `from iagent import llm, agent, tools` reaches the notebook's model, agents and tools. A function under `@tool` becomes a tool.",
            Takes.TEXT,
            List.of(FILE),
            "%%python\nscores = [72, 88, 95]\nmax(scores)",
            "%%python\n@tool\ndef double(n: int):\n    \"Doubles a number.\"\n    return 2 * n",
            "%python --file setup.py")
        : new Declaration(
            "%java [--file PATH | CODE]",
            "Runs Java in a JShell that lasts between cells, and shows the last expression's value. `llm(…)`, `agent(…)` and `tools` need no import. A"
                + " method under `@Tool(\"description\")` becomes a tool.",
            Takes.TEXT,
            List.of(FILE),
            "%%java\nvar scores = List.of(72, 88, 95);\nCollections.max(scores)",
            "%%java\n@Tool(\"Doubles a number.\")\nint twice(int n) { return 2 * n; }",
            "%java --file tools.jsh");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    if (call.has(FILE) != call.text().isBlank()) {
      throw misuse(
          call.has(FILE) ? "%{0} takes a file or code, not both." : "There is no code to run.",
          name());
    }
    if (language == PlainCells.JAVA && call.has(FILE)) {
      load(call.value(FILE).orElseThrow(), cell);
      return;
    }
    String code = call.value(FILE).map(this::read).orElseGet(() -> typed(call));
    String file = call.value(FILE).map(name -> settings.file(name).toString()).orElse("");
    Cell source = cell.source();
    var place =
        new Interpreter.Cell(
            file,
            source.count(),
            source.isHidden(),
            cell.magics(),
            source.requestId(),
            cell.sequel());
    Set<String> builtIn = tools.builtInNames();
    try {
      run(workbenches.interpreters().of(language).forCell(place), code, cell);
    } finally {
      builtIn.removeAll(tools.builtInNames());
      builtIn.forEach(
          name -> cell.warn("Your `{0}` replaces the built-in tool of that name.", name));
    }
  }

  /** A file of Java may have magics, as a cell does, and may be a notebook. */
  private void load(String name, RunningCell cell) {
    List<String> cells =
        name.endsWith(".ipynb") ? SavedCell.codeIn(settings.file(name), name) : List.of(read(name));
    cells.forEach(code -> Magic.prepare(language.parse(code, cell.magics()), magics, cell).run());
  }

  /** Runs the code. A failure is the cell's error, and the next task is told of it. */
  private void run(Tool interpreter, String code, RunningCell cell) {
    var call = new ToolCall("", name(), Json.object().put("code", code).toString());
    var masked = new ToolCall("", name(), settings.secrets().mask(call.arguments()));
    boolean isKept = !cell.source().isHidden();
    if (isKept) {
      history.forgetFailedCell();
      lastRun.code.addCell(name(), code);
    }
    try {
      cell.context()
          .asCode(
              own -> {
                ToolResult result =
                    tools.runCell(interpreter, call, isKept ? lastRun.watching(own) : own);
                if (isKept) {
                  lastRun.calledDirectly(masked, result);
                }
                if (!result.ok()) {
                  throw new IagentException(Text.verbatim(result.text()), Text.NONE);
                }
                return result;
              });
    } catch (CodeException e) {
      if (isKept && !cell.context().cancellation().isCancelled()) {
        lastRun.calledDirectly(masked, e.result());
        Secrets inCode = Credentials.spelledOutIn(code);
        history.rememberFailedCell(
            cell.transaction().run(),
            inCode.mask(settings.secrets().mask(code)),
            inCode.mask(e.getMessage()));
      }
      explain(e, code, cell);
      throw e;
    } finally {
      cell.transaction().reportChanges(cell.context());
    }
  }

  /** An exception stays in English, since code may hand it to a model. */
  private void explain(CodeException raised, String code, RunningCell cell) {
    if (language == PlainCells.JAVA) {
      workbenches
          .interpreters()
          .classPath()
          .explain(raised.getMessage())
          .ifPresent(cell.context()::notice);
    }
    // A declaration such as "String name;" begins as a sentence does.
    boolean isUnreadable =
        raised.name().equals("SyntaxError")
            || (raised.name().equals("CompileError") && !code.matches("(?s).*[;={].*"));
    if (isUnreadable && PROSE.matcher(code.strip()).lookingAt()) {
      cell.context()
          .notice(
              "This cell was run as {0}. To give it to the agent as a task, start it with `%agent`.",
              language.title);
    } else if (OUR_ERRORS.contains(raised.name())
        && !cell.words(raised.problem()).equals(raised.problem().english())) {
      cell.context().notice(raised.problem());
    }
  }

  // A body keeps its leading blank lines, so that an error counts lines as its reader does.
  private static String typed(Invocation call) {
    return call.line().isBlank() && call.body() != null ? call.body() : call.text();
  }

  private String read(String name) {
    return TextFiles.read(settings.file(name), name, CellParser.MAX_CHARACTERS);
  }
}
