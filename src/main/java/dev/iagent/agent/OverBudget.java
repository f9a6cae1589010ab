package dev.iagent.agent;

import dev.iagent.util.IagentException;

/**
 * Runs that share a budget have spent it. The run that this stops counts as neither pass nor fail.
 */
public final class OverBudget extends IagentException {
  public OverBudget(String spent, double most) {
    super(
        "The runs have cost ${0} together, and max_cost is ${1}.",
        "Raise max_cost, or make fewer runs.", spent, most);
  }
}
