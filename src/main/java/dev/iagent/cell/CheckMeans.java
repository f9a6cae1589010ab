package dev.iagent.cell;

import dev.iagent.agent.Reply;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.ToolResult;
import dev.iagent.cell.evals.Means;
import dev.iagent.model.api.BareRequest;
import dev.iagent.session.Values;
import dev.iagent.tool.interpreters.Interpreter;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives a check its commands, its Python and its model, in one cell or one run of a comparison.
 *
 * @param shell runs a command
 * @param forModel where a judge's request is shown
 */
record CheckMeans(RunningCell cell, Function<String, ToolResult> shell, RunContext forModel)
    implements Means {
  @Override
  public Values valuesIn(String text) {
    return cell.session().valuesIn(text, cell.context());
  }

  @Override
  public ToolResult runCommand(String command) {
    return shell.apply(command);
  }

  @Override
  public Interpreter.Evaluated evaluate(String expression, @Nullable RunReport run) {
    return cell.session()
        .workbench()
        .interpreters()
        .python()
        .evaluate(expression, run == null ? null : CodeCalls.asRun(run), forModel);
  }

  @Override
  public Reply ask(BareRequest request) {
    return cell.runner().ask(request, null, "", "judge", forModel);
  }
}
