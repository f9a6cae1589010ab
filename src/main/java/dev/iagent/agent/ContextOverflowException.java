package dev.iagent.agent;

import dev.iagent.util.IagentException;
import dev.iagent.util.Text;

/** The request holds more than the model can read at once. */
public final class ContextOverflowException extends IagentException {
  public ContextOverflowException(Text problem) {
    this(
        problem,
        Text.of("Start afresh with %reset, attach less, or use a model with a larger context."));
  }

  public ContextOverflowException(Text problem, Text remedy) {
    super(problem, remedy);
  }
}
