package dev.iagent.cell;

import dev.iagent.agent.Person;
import dev.iagent.agent.RunContext;
import dev.iagent.cell.evals.Check;
import dev.iagent.cell.evals.Comparison;
import dev.iagent.cell.render.ComparisonView;
import dev.iagent.conversation.Journal;
import dev.iagent.model.replay.Recordings;
import dev.iagent.model.replay.Replay;
import dev.iagent.session.NamedAgents;
import dev.iagent.session.ToolRegistry;
import dev.iagent.session.Workbenches;
import dev.iagent.util.Cancellation;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** What {@code %%compare} and {@code %fork} do alike: take checks, and make many runs at once. */
record TrialRunner(
    NamedAgents agents,
    ToolRegistry tools,
    Workbenches workbenches,
    Recordings recordings,
    Supplier<Journal> journals) {

  /** Refuses a check that no run could pass. */
  Check usableCheck(String text, RunningCell cell) {
    Check check = Check.parse(text);
    if (check.argument().contains("{{")) {
      return check;
    }
    if (check.kind() == Check.Kind.CALLED && !agents.names().contains(check.argument())) {
      tools.named(check.argument(), cell.context());
    } else if (check.kind() == Check.Kind.FILE) {
      workbenches.workspace().resolve(check.argument());
    }
    return check;
  }

  /**
   * Makes each run as a tree of its own, with its own journal.
   *
   * @param results shows and keeps what has finished, however it all ends
   */
  void run(
      ComparisonView view,
      BiFunction<Comparison.Trial, RunContext, Comparison.TrialResult> attempt,
      Runnable results,
      RunningCell cell) {
    Comparison comparison = view.comparison();
    view.reopenIn(cell.trace());
    Cancellation cancellation = cell.context().cancellation();
    Function<Comparison.Trial, Comparison.TrialResult> journalled =
        trial -> {
          try (Journal journal = journals.get()) {
            var context = new RunContext(journal, Person.NOBODY, cancellation);
            return view.keep(attempt.apply(trial, context), context.span());
          }
        };
    view.showProgress();
    try {
      cell.transaction()
          .inCopies(
              () -> comparison.run(journalled, view::showProgress, cancellation), cell.context());
    } finally {
      results.run();
    }
    cancellation.throwIfCancelled();
    // Under --strict or --exact, a miss must stop the notebook here too.
    boolean isTest = recordings.replay().filter(Replay::isTest).isPresent();
    boolean noneCounts = comparison.passed() + comparison.failed() == 0;
    if (comparison.errors() > 0 && (isTest || noneCounts)) {
      throw comparison.failures().get(0);
    } else if (noneCounts) {
      throw comparison.overBudget().orElseThrow();
    }
  }
}
