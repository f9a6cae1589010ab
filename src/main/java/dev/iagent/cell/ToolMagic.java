package dev.iagent.cell;

import dev.iagent.agent.ArgumentCheck;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.agent.Toolbox;
import dev.iagent.cell.render.Output;
import dev.iagent.cell.render.Table;
import dev.iagent.cell.render.Views;
import dev.iagent.conversation.History;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.grammar.ToolCallSyntax;
import dev.iagent.session.NamedAgents;
import dev.iagent.session.ToolRegistry;
import dev.iagent.session.Variables;
import dev.iagent.session.Workbenches;
import dev.iagent.tool.interpreters.Definitions;
import dev.iagent.util.IagentException;
import dev.iagent.util.Spelling;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.List;

/** {@code %tool}, and {@code !command}. */
record ToolMagic(
    ToolRegistry tools,
    NamedAgents agents,
    Variables variables,
    History history,
    Workbenches workbenches,
    LastRun lastRun)
    implements Magic {
  private static final Flag INTO =
      new Flag(
          "into",
          "VAR",
          "Puts the result's text in a variable. A call that fails is then an error.");
  private static final Flag REMOVE =
      new Flag("remove", "NAME", "Takes away a tool or a hook that a cell defined.");

  @Override
  public Declaration declaration() {
    return new Declaration(
        "%tool [--into VAR] [NAME k=v … | NAME {json} | NAME --help] | --remove NAME",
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
  public void run(Invocation call, RunningCell cell) {
    if (call.has(REMOVE)) {
      remove(call, cell);
      return;
    }
    call.value(INTO).ifPresent(Variables::checkName);
    if (call.line().isBlank()) {
      if (!call.text().isEmpty() || call.has(INTO)) {
        throw misuse("%%tool needs the name of a tool.");
      }
      cell.show(list(tools.all(cell.context())));
      return;
    }
    String name = ToolCallSyntax.toolIn(call.line());
    if (agents.names().contains(name) && !tools.known().names().contains(name)) {
      throw new IagentException("{0} is an agent.", "Give it a task with %agent --as {0}.", name);
    }
    Tool found = tools.named(name, cell.context());
    ToolSpec tool = found.spec();
    if (call.line().strip().matches("\\S+\\h+--help")) {
      Output schema = Views.code(tool.schema().toPrettyString(), "json", cell.trace().viewer());
      cell.show(
          Views.stack(
              List.of(
                  Views.markdown(
                      Help.tool(tool, cell.trace().viewer().language().get()),
                      cell.trace().viewer()),
                  schema)));
      return;
    }
    ToolResult result =
        call(found, ToolCallSyntax.parse(call.line(), call.body(), tool).arguments(), cell);
    call.value(INTO).ifPresent(variable -> keep(result, variable, cell));
  }

  /** Runs a call, and keeps its result for the next task. */
  private ToolResult call(Tool tool, String arguments, RunningCell cell) {
    // Wrong arguments from a model become a result. From the user they are an error, so check them
    // first.
    ArgumentCheck.check(tool.spec(), arguments);
    ToolResult result = tools.runForUser(tool, arguments, cell.context());
    if (!cell.source().isHidden()) {
      var call = new ToolCall("", tool.spec().name(), tools.secrets().mask(arguments));
      lastRun.calledDirectly(call, result);
      history.remember(cell.transaction().run(), call, result);
    }
    cell.finishCall();
    return result;
  }

  private void keep(ToolResult result, String variable, RunningCell cell) {
    if (!result.ok()) {
      throw new IagentException(
          "The call failed, so {0} was not set.", "Mend the cause above.", variable);
    }
    if (Texts.isCut(result.text())) {
      cell.warn(ToolRegistry.CUT);
    }
    variables.set(variable, result.text().stripTrailing());
  }

  private void remove(Invocation call, RunningCell cell) {
    call.allowOnly(REMOVE.typed(), REMOVE);
    if (!call.text().isEmpty()) {
      throw unexpected(call.text());
    }
    String name = call.value(REMOVE).orElseThrow();
    Definitions defined = workbenches.interpreters().definitions();
    if (!defined.remove(name)) {
      throw new IagentException(
          Text.of("No cell has defined a tool or a hook named {0}.", Texts.cutEnd(name, 80)),
          Spelling.suggest(
              name, defined.names(), Text.of("To keep another tool from an agent, use --tools.")));
    }
    boolean isBack = tools.builtInNames().contains(name);
    cell.say(
        isBack ? "Removed `{0}`. The built-in tool of that name is back." : "Removed `{0}`.", name);
  }

  private Table list(Toolbox tools) {
    var table = Table.of(Table.Column.code(Text.of("Tool")), Table.Column.text(Text.of("Does")));
    tools.specs().forEach(tool -> table.row(tool.signature(), tool.description()));
    return table;
  }

  @Override
  public List<String> suggest(Typing typing) {
    if (typing.follows(REMOVE)) {
      return workbenches.interpreters().definitions().names();
    }
    if (typing.before().isEmpty()) {
      return tools.known().names();
    }
    if (typing.word().startsWith("path=")) {
      return typing.workspaceFiles("path=");
    }
    return tools.known().specs().stream()
        .filter(tool -> tool.name().equals(typing.before().get(0)))
        .flatMap(tool -> tool.parameters().stream())
        .map(parameter -> parameter + "=")
        .filter(lead -> typing.before().stream().noneMatch(word -> word.startsWith(lead)))
        .toList();
  }
}
