package dev.iagent.cell;

import dev.iagent.agent.RunContext;
import dev.iagent.cell.evals.Check;
import dev.iagent.cell.evals.Judge;
import dev.iagent.cell.render.Scoreboard;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.session.ToolRegistry;
import dev.iagent.session.Workbenches;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.util.List;

/** {@code %check}. */
record CheckMagic(LastRun lastRun, ToolRegistry tools, Workbenches workbenches, Settings settings)
    implements Magic {
  private static final Flag SOFT =
      new Flag(
          "soft",
          "",
          "For exercises: a failure is an error only under nbgrader, or when the setting grading is on.");
  private static final Flag HINT =
      new Flag("hint", "\"TEXT\"", "What to tell the learner if it fails.");

  @Override
  public Declaration declaration() {
    return new Declaration(
        "%check [--soft] [--hint \"TEXT\"] KIND …",
        "Tests the last run: `contains TEXT`, `equals TEXT`, `matches REGEX`, `called TOOL`, `max-steps N`, `judge CRITERION`; or the workspace and your code: `file PATH`, `shell CMD`, `python EXPR`, `java EXPR`. `not` goes before any. A failure is an error.",
        Takes.TEXT,
        List.of(SOFT, HINT),
        "%check called write_file",
        "%check --soft shell python3 -m unittest");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    Check check = Check.parse(call.text());
    if (check.looksAtRun() && lastRun.isBeforeComparison()) {
      cell.warn(
          "This looks at what ran before the comparison or fork. To check its runs, use `--check`.");
    } else if (lastRun.passesOverCode(check)) {
      cell.warn(
          "This looks at the last task, and not at the code that has asked a model since. To check what that code got, test its variables with `%check python` or `%check java`.");
    }
    Check.Verdict verdict = cell.context().asCode(code -> judge(check, call.has(SOFT), cell, code));
    cell.context().cancellation().throwIfCancelled();
    // nbgrader gives full marks to any cell without an error.
    boolean isGraded =
        settings.isOn(Setting.GRADING) || settings.environment().containsKey("NBGRADER_EXECUTION");
    boolean forgiven = call.has(SOFT) && !isGraded;
    if (!verdict.passed() && !forgiven) {
      throw new IagentException(
          Text.of("The check failed: {0}.", verdict.title()),
          verdict.found().then(Text.verbatim(call.value(HINT).orElse("").strip())));
    }
    cell.show(Scoreboard.gently(verdict, call.value(HINT).orElse(""), cell.trace().viewer()));
  }

  private Check.Verdict judge(Check check, boolean isExercise, RunningCell cell, RunContext code) {
    // A learner is shown the verdict, and no card for the command behind it.
    RunContext ofCommand = isExercise ? cell.context().apart(entry -> {}) : cell.context();

    return new Judge(
            lastRun.reportFor(check).orElse(null),
            workbenches.current(),
            cell.runner(),
            command -> cell.probe(tools, command, ofCommand),
            code)
        .judge(check);
  }

  @Override
  public List<String> suggest(Typing typing) {
    List<String> words =
        typing.before().stream().filter(w -> !w.equals(SOFT.typed()) && !w.equals("not")).toList();
    if (words.isEmpty()) {
      return Check.Kind.words();
    }
    return words.equals(List.of("called")) ? tools.known().names() : typing.workspaceFiles("");
  }
}
