package dev.iagent;

import dev.iagent.agent.RunReport;
import java.util.List;
import java.util.OptionalDouble;

/** What came of a task. It is a class and not a record, so that it can grow. */
public final class AgentResult {
  private final RunReport report;

  AgentResult(RunReport report) {
    this.report = report;
  }

  /** The model's last reply. */
  public String answer() {
    return report.answer();
  }

  /**
   * The calls that the model asked for, in order. Those that were refused or failed are here too.
   */
  public List<AgentCall> calls() {
    return report.calls().stream().map(AgentCall::new).toList();
  }

  /** How many times the model was asked, the answer included. */
  public int steps() {
    return report.totals().steps();
  }

  /** The tokens that the model read, over all steps. */
  public long inputTokens() {
    return report.totals().usage().input();
  }

  /** The tokens that the model wrote, over all steps. */
  public long outputTokens() {
    return report.totals().usage().output();
  }

  /** The cost in US dollars, if the model's price is known. */
  public OptionalDouble cost() {
    Double dollars = report.totals().usage().dollars();
    return dollars == null ? OptionalDouble.empty() : OptionalDouble.of(dollars);
  }

  @Override
  public String toString() {
    return answer();
  }
}
