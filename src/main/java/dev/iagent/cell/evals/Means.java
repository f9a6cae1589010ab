package dev.iagent.cell.evals;

import dev.iagent.agent.Reply;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.ToolResult;
import dev.iagent.model.api.BareRequest;
import dev.iagent.session.Values;
import dev.iagent.tool.interpreters.Interpreter;
import org.jspecify.annotations.Nullable;

/** What a check may need besides the run and its files. */
public interface Means {
  /** What the {@code {{names}}} in a text stand for. */
  Values valuesIn(String text);

  ToolResult runCommand(String command);

  Interpreter.Evaluated evaluate(String expression, @Nullable RunReport run);

  Reply ask(BareRequest request);
}
