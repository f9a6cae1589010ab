package dev.iagent.magics;

import dev.iagent.core.Event;
import dev.iagent.core.IagentException;
import dev.iagent.core.Person;
import dev.iagent.core.RunContext;
import dev.iagent.core.RunReport;
import dev.iagent.core.Totals;
import dev.iagent.evals.Check;
import dev.iagent.evals.Judge;
import dev.iagent.evals.Outcome;
import dev.iagent.evals.Trial;
import dev.iagent.memory.CellRun;
import dev.iagent.runtime.Runs;
import dev.iagent.runtime.Session;
import dev.iagent.runtime.Task;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Makes the runs of {@code %%compare}, each in a branch of the session that is then thrown away.
 *
 * @param tasks by the name of the agent or model
 */
record Trials(RunningCell cell, Map<String, Task> tasks, List<Check> checks) {
  Outcome run(Trial trial, Consumer<Event> trace) {
    var context = new RunContext(trace, Person.NOBODY, cell.context().cancellation());
    try (Session branch = cell.session().branch(trial.label(), context.cancellation())) {
      return runIn(branch, trial, context);
    } catch (IagentException e) {
      return unfinished(trial, Optional.empty(), e);
    }
  }

  private Outcome runIn(Session branch, Trial trial, RunContext context) {
    var runs = new Runs(branch, new CellRun(cell.runs().cellId(), 0));
    try {
      runs.task(Objects.requireNonNull(tasks.get(trial.name())), context);
      RunReport report = branch.lastRun().report().orElseThrow();
      Judge judge = CheckMagic.judge(branch, runs, context);
      return new Outcome(trial, report, checks.stream().map(judge::judge).toList());
    } catch (IagentException e) {
      return unfinished(trial, branch.lastRun().report(), e);
    }
  }

  private static Outcome unfinished(Trial trial, Optional<RunReport> soFar, IagentException why) {
    Totals totals = soFar.map(RunReport::totals).orElse(Totals.NONE);
    Duration took = soFar.map(RunReport::took).orElse(Duration.ZERO);
    return new Outcome(trial, new RunReport("", List.of(), totals, took, why), List.of());
  }
}
