package dev.iagent.tool.interpreters;

import dev.iagent.agent.ToolResult;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.workspace.process.Redraws;
import java.util.List;

/** What the code of a cell raised, or why it did not run to its end. It holds no key. */
public final class CodeException extends IagentException {
  private final transient Execution.Failure failure;
  private final transient ToolResult result;

  CodeException(Execution.Failure failure, ToolResult result) {
    super(failure.message(), Text.NONE);
    this.failure = failure;
    this.result = result;
  }

  /** Such as "ZeroDivisionError". */
  public String name() {
    return failure.name().english();
  }

  /** Whether the notebook has it as an output already. */
  public boolean isShown() {
    return failure.shown();
  }

  /** The lines to show, which may have colours. */
  public List<String> traceback() {
    return failure.traceback().isEmpty()
        ? List.of(problem().isEmpty() ? name() : problem().english())
        : failure.traceback();
  }

  /** All of the cell's output, as a model is told of it. */
  public ToolResult result() {
    return result;
  }

  @Override
  public String getMessage() {
    return Redraws.withoutColours(String.join("\n", traceback()));
  }
}
