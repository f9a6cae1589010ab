package dev.iagent.cell;

import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.Span;
import dev.iagent.cell.evals.AnswerKey;
import dev.iagent.cell.evals.Check;
import dev.iagent.cell.evals.Comparison;
import dev.iagent.cell.evals.Judge;
import dev.iagent.cell.evals.TrialValues;
import dev.iagent.session.InterpreterCopies;
import dev.iagent.session.Task;
import dev.iagent.session.TaskRunner;
import dev.iagent.session.ToolRegistry;
import dev.iagent.session.Variables;
import dev.iagent.session.Workbench;
import dev.iagent.util.IagentException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Makes the runs of one comparison, each in a branch of the session that is then thrown away. */
record Trials(
    Comparison comparison,
    Map<String, Task> tasks,
    TrialValues values,
    AnswerKey answers,
    InterpreterCopies copies,
    RunningCell cell,
    Branches branches) {

  /**
   * Opens a branch of the session for one run. Its copy of the workspace lacks the {@code hidden}
   * files.
   */
  interface Branches {
    Branch open(String label, List<Path> hidden, RunningCell cell, RunContext run);
  }

  record Branch(TaskRunner runner, ToolRegistry tools, Workbench workbench, Runnable discard)
      implements AutoCloseable {
    List<Check.Verdict> judge(RunReport report, List<Check> checks, RunContext context) {
      var judge =
          new Judge(
              report, workbench, runner, command -> tools.runCommand(command, context), context);
      List<Check.Verdict> verdicts = checks.stream().map(judge::judge).toList();
      context.cancellation().throwIfCancelled();
      return verdicts;
    }

    @Override
    public void close() {
      discard.run();
    }
  }

  Comparison.TrialResult run(Comparison.Trial trial, RunContext context) {
    RunReport report = RunReport.empty(null);
    try (Branch branch = branches.open(trial.label(), answers.places(), cell, context)) {
      Workbench workbench = branch.workbench();
      Variables variables = workbench.interpreters().variables();
      values.giveToTask(variables, trial.row());
      workbench.keepFilesInCopy(context.cancellation());
      copies.giveTo(workbench, context);
      report = branch.runner().run(Objects.requireNonNull(tasks.get(trial.name())), context);
      if (!workbench.commands().isSandboxed()) {
        answers.refuseIfNamedIn(report.calls());
      }
      report.answerOrThrow();
      requireOwnCase(context.span(), values.toldIn(variables).map(branch.tools().secrets()::mask));
      values.giveToChecks(variables, trial.row());
      return new Comparison.TrialResult(
          trial, report, branch.judge(report, comparison.checks(), context));
    } catch (IagentException e) {
      return Comparison.TrialResult.failed(trial, report, e);
    }
  }

  /** Refuses a replayed run whose recorded prompt belongs to another case. */
  private static void requireOwnCase(Span root, Stream<String> told) {
    Span first =
        root.tree()
            .filter(span -> span.input() instanceof Event.RequestStarted)
            .findFirst()
            .orElseThrow();
    List<Message> sent = first.request().messages();
    String prompt = ((Message.User) sent.get(sent.size() - 1)).prompt();
    if (first.reply().filter(reply -> reply.origin().isReplayed()).isPresent()
        && !told.map(String::strip).allMatch(prompt::contains)) {
      throw new IagentException(
          "The recording has no reply for this case.", "Choose a live model with %model.");
    }
  }
}
