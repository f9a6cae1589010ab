package dev.iagent.agent;

import dev.iagent.util.IagentException;
import dev.iagent.util.Template;
import dev.iagent.util.Text;

/** A run was stopped for what the agent did, and not because anything broke. */
public final class LimitReached extends IagentException {
  public LimitReached(@Template String problem, @Template String remedy, Object... arguments) {
    super(problem, remedy, arguments);
  }

  public LimitReached(Text problem, Text remedy) {
    super(problem, remedy);
  }
}
