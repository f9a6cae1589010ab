package dev.iagent.agent;

import dev.iagent.util.IagentException;
import dev.iagent.util.Text;

/** The model, or its server, takes no tools at all. */
public final class ToolsRefusedException extends IagentException {
  public ToolsRefusedException(Text problem) {
    super(
        problem,
        Text.of(
            "Choose a model that can call tools with %model,"
                + " or begin the cell with %%agent --tools none."));
  }
}
