package dev.iagent.cell;

import dev.iagent.agent.Event;
import dev.iagent.agent.OverBudget;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.Span;
import dev.iagent.cell.evals.Check;
import dev.iagent.cell.evals.Comparison;
import dev.iagent.grammar.PlainCells;
import dev.iagent.model.replay.TaskIdentity;
import dev.iagent.session.Fork;
import dev.iagent.session.InterpreterCopies;
import dev.iagent.session.Runs;
import dev.iagent.session.ToolRegistry;
import dev.iagent.session.Workbench;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs forks of one task, each in a branch of the session that is then thrown away. */
final class ForkRunner {
  private static final int MAX_NAMED = 10;

  private final Runs.Run of;
  private final List<Check> checks;
  private final Workbench original;
  private final InterpreterCopies copies;
  private final Trials.Branches branches;
  private final RunningCell cell;
  private final Set<Text> warnings = ConcurrentHashMap.newKeySet();

  /**
   * Refuses whatever could not be kept apart from the real workspace.
   *
   * @param withheld variables that no fork is given
   */
  ForkRunner(
      Runs.Run of,
      List<Check> checks,
      Set<String> withheld,
      Workbench original,
      ToolRegistry tools,
      Trials.Branches branches,
      RunningCell cell) {
    Fork end = of.steps().orElseThrow().end();
    Set<String> offered = new HashSet<>(tools.reachableBy(end.task().agent(), cell.context()));
    tools.checkKeptApart(offered);
    checks.forEach(check -> check.kind().language().map(PlainCells::word).ifPresent(offered::add));
    this.of = of;
    this.checks = checks;
    this.original = original;
    this.copies = InterpreterCopies.of(original, offered, withheld, cell.context());
    this.branches = branches;
    this.cell = cell;
    Set<String> called =
        end.earlier().stream()
            .flatMap(Span::tree)
            .flatMap(
                span ->
                    span.input() instanceof Event.CallStarted start
                        ? Stream.of(start.call().name())
                        : Stream.empty())
            .collect(Collectors.toSet());
    if (called.stream().anyMatch(original.interpreters()::hasTool)) {
      cell.context()
          .notice(
              "Variables in Python and Java cannot be taken back, so a fork has a copy of them as they are now.");
    }
    if (original.commands().runsInBackground()) {
      cell.context()
          .notice("A fork does not have the commands that are running in the background.");
    }
  }

  /**
   * Runs one fork, and checks it in its copy.
   *
   * @param list the runs in which it gets a number, so that it can be forked again or applied; or
   *     null
   */
  Comparison.TrialResult run(
      Comparison.Trial trial, Fork fork, @Nullable Runs list, RunContext context) {
    String model = fork.task().agent().model();
    String label = TaskIdentity.FORK + " " + (model == null ? "" : model + " ") + trial.label();
    RunReport report = RunReport.empty(null);
    try (Trials.Branch branch = branches.open(label, List.of(), cell, context)) {
      takeBack(branch, fork, context);
      report = branch.runner().resume(of, fork, list == null ? new Runs() : list, context);
      if (list != null) {
        branch.workbench().tracker().holdLargeFiles();
      }
      report.answerOrThrow();
      return new Comparison.TrialResult(trial, report, judge(branch, report, context));
    } catch (IagentException e) {
      return Comparison.TrialResult.failed(trial, report, e);
    }
  }

  /** Checks the original run, in a copy of the workspace as that run left it. */
  Comparison.TrialResult judgeOriginal(RunContext context) {
    RunReport report = of.report();
    var trial = new Comparison.Trial("", 0, 0);
    if (report.failure() != null) {
      return new Comparison.TrialResult(trial, report, List.of());
    }
    try (Trials.Branch branch = branches.open(TaskIdentity.FORK, List.of(), cell, context)) {
      takeBack(branch, of.steps().orElseThrow().end(), context);
      return new Comparison.TrialResult(trial, report, judge(branch, report, context));
    }
  }

  private void takeBack(Trials.Branch branch, Fork to, RunContext context) {
    Workbench copy = branch.workbench();
    to.moment().restore(original, copy, context.cancellation()).byReason().forEach(this::warnOnce);
    copy.keepFilesInCopy(context.cancellation());
    copies.without().forEach(copy.interpreters().variables()::remove);
    copies.giveTo(copy, context);
  }

  private List<Check.Verdict> judge(Trials.Branch branch, RunReport report, RunContext context) {
    return checks.isEmpty()
        ? List.of()
        : context.asCode(
            code -> {
              List<Check.Verdict> verdicts = branch.judge(report, checks, code);
              // A check's code sees a refused request as an ordinary error, so look for the refusal
              // here.
              OverBudget spent = code.budget().refusal().orElse(null);
              if (spent != null && code.span().tree().anyMatch(Span::hasFailed)) {
                throw spent;
              }
              return verdicts;
            });
  }

  private void warnOnce(Text why, List<String> paths) {
    Text warning =
        Text.of(
            "Could not be taken back to that step ({0}): {1}.", why, Text.someOf(paths, MAX_NAMED));
    if (warnings.add(warning)) {
      cell.context().notice(warning);
    }
  }
}
