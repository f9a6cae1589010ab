package dev.iagent.evals;

import dev.iagent.core.Totals;
import java.time.Duration;
import java.util.List;

/** The outcomes that count for one agent or model, summed up. */
public record Score(String name, List<Outcome> outcomes) {
  static Score of(String name, List<Outcome> all) {
    return new Score(
        name,
        all.stream().filter(each -> each.trial().name().equals(name) && each.counts()).toList());
  }

  public int runs() {
    return outcomes.size();
  }

  public long passes() {
    return outcomes.stream().filter(Outcome::passed).count();
  }

  public long passes(Check check) {
    return outcomes.stream().filter(each -> each.verdicts().contains(Verdict.pass(check))).count();
  }

  public Totals totals() {
    return outcomes.stream().map(each -> each.run().totals()).reduce(Totals.NONE, Totals::plus);
  }

  public Duration took() {
    return outcomes.stream().map(each -> each.run().took()).reduce(Duration.ZERO, Duration::plus);
  }
}
