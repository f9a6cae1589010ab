package dev.iagent.agent;

import dev.iagent.util.IagentException;

/** A run was stopped for what the agent did, and not because anything broke. */
public final class LimitReached extends IagentException {
  public LimitReached(String problem, String remedy) {
    super(problem, remedy);
  }
}
