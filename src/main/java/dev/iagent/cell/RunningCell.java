package dev.iagent.cell;

import dev.iagent.agent.RunContext;
import dev.iagent.agent.ToolResult;
import dev.iagent.cell.render.Output;
import dev.iagent.cell.render.Table;
import dev.iagent.cell.render.Trace;
import dev.iagent.cell.render.Views;
import dev.iagent.grammar.CellParser.Command;
import dev.iagent.grammar.PlainCells;
import dev.iagent.session.CellTransaction;
import dev.iagent.session.TaskRunner;
import dev.iagent.session.ToolRegistry;
import dev.iagent.tool.interpreters.Sequel;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a cell: where it shows things, and who runs its tasks.
 *
 * @param magics the names of them all
 */
record RunningCell(
    Cell source,
    TaskRunner runner,
    Trace trace,
    RunContext context,
    List<String> magics,
    PlainCells plainCells,
    Sequel sequel) {

  RunningCell in(RunContext other) {
    return new RunningCell(source, runner, trace, other, magics, plainCells, sequel);
  }

  CellTransaction transaction() {
    return runner.cell();
  }

  List<Command> commands() {
    return plainCells.parse(source.code(), magics);
  }

  /** Runs a command for its verdict. The next task is not told of it. */
  ToolResult probe(ToolRegistry tools, String command, RunContext within) {
    ToolResult result = tools.runCommand(command, within);
    finishCall();
    return result;
  }

  /** Shows what a direct call has changed, and stops if it was interrupted. */
  void finishCall() {
    transaction().reportChanges(context);
    context.cancellation().throwIfCancelled();
  }

  void show(Output output) {
    trace.show(output);
  }

  void show(Table table) {
    trace.show(table.output(trace.viewer()));
  }

  /** Some words of the kernel's own, in the user's language. */
  String words(Text text) {
    return trace.viewer().say(text);
  }

  String words(@Template String template, @Nullable Object... arguments) {
    return words(Text.of(template, arguments));
  }

  /** Shows a quiet line, in which `backticks` mark code. */
  void say(@Template String template, @Nullable Object... arguments) {
    say(Text.of(template, arguments));
  }

  void say(Text message) {
    show(Views.message(words(message)));
  }

  void warn(@Template String template, @Nullable Object... arguments) {
    warn(Text.of(template, arguments));
  }

  void warn(Text message) {
    show(Views.warning(words(message)));
  }
}
