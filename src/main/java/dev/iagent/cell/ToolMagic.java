package dev.iagent.cell;

import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.agent.Toolbox;
import dev.iagent.cell.render.Output;
import dev.iagent.cell.render.Table;
import dev.iagent.cell.render.Views;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.grammar.ToolCallSyntax;
import dev.iagent.session.ToolRegistry;
import dev.iagent.session.Variables;
import dev.iagent.tool.interpreters.Definitions;
import dev.iagent.util.IagentException;
import dev.iagent.util.Spelling;
import dev.iagent.util.Texts;
import java.util.List;

/** {@code %tool}, and {@code !command}. */
final class ToolMagic extends Magic {

  private static final Flag INTO =
      new Flag(
          "into",
          "VAR",
          "Puts the result's text in a variable. A call that fails is then an error.");
  private static final Flag REMOVE =
      new Flag("remove", "NAME", "Takes away a tool or a hook that a cell defined.");

  ToolMagic() {
    super(
        "tool",
        "[--into VAR] [NAME k=v … | NAME {json} | NAME --help] | --remove NAME",
        "Calls a tool with no model, through the same checks as the agent's calls. Alone, it"
            + " lists the tools. With `%%tool`, the body is the tool's main text. `!command` is"
            + " short for the `bash` tool.",
        Takes.TEXT,
        List.of(INTO, REMOVE),
        "%tool calculator expression=\"25 * 4 + 15\"",
        "%%tool write_file path=hello.py\nprint(\"Hello!\")",
        "!python3 hello.py");
  }

  @Override
  void run(Invocation call, RunningCell cell) {
    if (call.has(REMOVE)) {
      remove(call, cell);
      return;
    }
    call.value(INTO).ifPresent(Variables::checkName);
    ToolRegistry tools = cell.session().tools();
    if (call.line().isBlank()) {
      if (!call.text().isEmpty() || call.has(INTO)) {
        throw misuse("%%tool needs the name of a tool.");
      }
      cell.show(list(tools.all(cell.context())));
      return;
    }
    String name = ToolCallSyntax.toolIn(call.line());
    if (cell.session().agents().names().contains(name) && !tools.known().names().contains(name)) {
      throw new IagentException(
          name + " is an agent.", "Give it a task with %agent --as " + name + ".");
    }
    Tool found = tools.named(name, cell.context());
    ToolSpec tool = found.spec();
    if (call.line().strip().matches("\\S+\\h+--help")) {
      Output schema = Views.code(tool.schema().toPrettyString(), "json");
      cell.show(
          Views.stack(
              List.of(Views.markdown(Help.tool(tool, cell.settings().language())), schema)));
      return;
    }
    ToolCallSyntax typed = ToolCallSyntax.parse(call.line(), call.body(), tool);
    ToolResult result = cell.call(found, typed.arguments());
    call.value(INTO)
        .ifPresent(
            variable -> {
              if (!result.ok()) {
                throw new IagentException(
                    "The call failed, so " + variable + " was not set.", "Mend the cause above.");
              }
              if (Texts.isCut(result.text())) {
                cell.warn(ToolRegistry.CUT);
              }
              cell.session().variables().set(variable, result.text().stripTrailing());
            });
  }

  private void remove(Invocation call, RunningCell cell) {
    call.allowOnly(REMOVE.typed(), REMOVE);
    if (!call.text().isEmpty()) {
      throw unexpected(call.text());
    }
    String name = call.value(REMOVE).orElseThrow();
    Definitions defined = cell.session().workbench().interpreters().definitions();
    if (!defined.remove(name)) {
      throw new IagentException(
          "No cell has defined a tool or a hook named " + Texts.cutEnd(name, 80) + ".",
          Spelling.suggest(
              name, defined.names(), "To keep another tool from an agent, use --tools."));
    }
    boolean isBack = cell.session().tools().builtInNames().contains(name);
    cell.say(
        "Removed `" + name + "`." + (isBack ? " The built-in tool of that name is back." : ""));
  }

  private Table list(Toolbox tools) {
    var table = Table.of(Table.Column.code("Tool"), Table.Column.text("Does"));
    tools.specs().forEach(tool -> table.row(tool.signature(), tool.description()));
    return table;
  }

  @Override
  List<String> suggest(Typing typing) {
    if (typing.follows(REMOVE)) {
      return typing.session().workbench().interpreters().definitions().names();
    }
    if (typing.before().isEmpty()) {
      return typing.toolNames();
    }
    if (typing.word().startsWith("path=")) {
      return typing.workspaceFiles("path=");
    }
    return typing.session().tools().known().specs().stream()
        .filter(tool -> tool.name().equals(typing.before().get(0)))
        .flatMap(tool -> tool.parameters().stream())
        .map(parameter -> parameter + "=")
        .filter(lead -> typing.before().stream().noneMatch(word -> word.startsWith(lead)))
        .toList();
  }
}
