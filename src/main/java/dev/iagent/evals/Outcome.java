package dev.iagent.evals;

import dev.iagent.core.CancelledException;
import dev.iagent.core.RunReport;
import java.util.List;

/** What came of a trial. A run that did not finish is not judged, and so has no verdicts. */
public record Outcome(Trial trial, RunReport run, List<Verdict> verdicts) {
  /** An interrupted run says nothing about the agent, and counts neither for nor against it. */
  public boolean counts() {
    return !(run.failure() instanceof CancelledException);
  }

  public boolean passed() {
    return run.failure() == null && verdicts.stream().allMatch(Verdict::passed);
  }
}
