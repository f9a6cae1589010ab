package dev.iagent.cell;

import dev.iagent.agent.Budget;
import dev.iagent.agent.Event;
import dev.iagent.agent.Listener;
import dev.iagent.agent.Person;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Span;
import dev.iagent.cell.evals.Comparison;
import dev.iagent.cell.evals.DecidingSteps;
import dev.iagent.cell.render.ComparisonView;
import dev.iagent.cell.render.StepChart;
import dev.iagent.model.CostLimit;
import dev.iagent.session.AgentDefinition;
import dev.iagent.session.Fork;
import dev.iagent.session.Runs;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** {@code %fork all}: many forks from each step, run and scored as a comparison is. */
record ForkSampling(Contenders contenders, TrialRunner trials) {
  static final int USUAL_RUNS = 5;

  /**
   * What is to be sampled.
   *
   * @param forks by the names in the comparison, which are the steps
   * @param isOfAll whether those are all the steps
   * @param isChanged whether the forks differ from the original by more than luck
   */
  record Plan(
      Runs.Run of,
      Comparison comparison,
      Map<String, Fork> forks,
      boolean isOfAll,
      boolean isChanged) {}

  /** Refuses what could not run. */
  void require(Plan plan, RunningCell cell) {
    if (plan.comparison.checks().isEmpty()) {
      throw new IagentException(
          "A pass rate needs a check, which says what a run must do to pass.",
          "Add one, as in --check \"contains 391\".");
    }
    for (Fork fork : plan.forks.values()) {
      AgentDefinition agent = fork.task().agent();
      // Refused even under replay, since no recording can hold many forks by a person.
      if (Reply.HUMAN.equalsIgnoreCase(agent.model())) {
        throw Contenders.nobodyToAsk("%fork");
      }
      contenders.requireModel(agent, "%fork", cell.context());
    }
  }

  /** {@code keep} is run when the sample ends, however it does. */
  void run(Plan plan, ForkRunner runner, Runnable keep, RunningCell cell) {
    Comparison comparison = plan.comparison;
    cell.say(
        "That makes {#0} run(s): {1} from each of {#2} step(s) of run {3}.",
        comparison.size(),
        comparison.size() / plan.forks.size(),
        plan.forks.size(),
        plan.of.number);
    Budget budget = Budget.shared();
    Listener unpriced =
        entry -> {
          if (entry.event().equals(new Event.Notice(CostLimit.UNPRICED))) {
            cell.warn(CostLimit.UNPRICED);
          }
        };
    // First, so that a check that is broken costs no run.
    Comparison.TrialResult ending =
        runner.judgeOriginal(cell.context().apart(unpriced).with(Person.NOBODY).with(budget));
    var view = new ComparisonView(comparison, cell.trace());
    // The notebook's model may have been changed since the original ran.
    Set<String> models = ConcurrentHashMap.newKeySet();
    plan.of.span.notes(Event.Header.class).forEach(header -> models.add(header.source().model()));
    Listener players =
        entry -> {
          if (entry.event() instanceof Event.Header header && entry.span().path().size() == 2) {
            models.add(header.source().model());
          }
        };
    trials.run(
        view,
        (trial, context) ->
            runner.run(
                trial,
                Objects.requireNonNull(plan.forks.get(trial.name())),
                null,
                context.with(budget).watchedBy(unpriced).watchedBy(players)),
        () -> {
          show(plan, view, ending, plan.isChanged || models.size() > 1, cell);
          keep.run();
        },
        cell);
    comparison
        .overBudget()
        .ifPresent(
            spent ->
                cell.warn(
                    spent
                        .problem()
                        .then(
                            Text.of(
                                "So {#0} run(s) could not be made or finished. They are not counted.",
                                comparison.size()
                                    - comparison.passed()
                                    - comparison.failed()
                                    - comparison.errors()))));
  }

  private static void show(
      Plan plan,
      ComparisonView view,
      Comparison.TrialResult ending,
      boolean isChanged,
      RunningCell cell) {
    boolean isComparable = ending.counts() && !isChanged;
    var found =
        new DecidingSteps(
            plan.comparison.scores().stream()
                .map(score -> new DecidingSteps.Count((int) score.passes(), score.runs()))
                .toList(),
            isComparable ? Boolean.valueOf(ending.passed()) : null);
    List<Span> original = plan.of.steps().orElseThrow().end().earlier();
    var chart = new StepChart(view, original, cell.trace().viewer());
    cell.show(
        plan.isOfAll
            ? chart.draw(ending, found.steps(), found.inWords())
            : chart.draw(ending, List.of(), List.of()));
  }
}
