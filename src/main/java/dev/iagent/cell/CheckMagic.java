package dev.iagent.cell;

import dev.iagent.cell.evals.Check;
import dev.iagent.cell.evals.Judge;
import dev.iagent.cell.render.CodeTrace;
import dev.iagent.cell.render.Scoreboard;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.session.settings.Setting;
import dev.iagent.util.IagentException;
import java.util.List;

/** {@code %check}. */
final class CheckMagic extends Magic {
  private static final Flag SOFT =
      new Flag(
          "soft",
          "",
          "For exercises: a failure is an error only under nbgrader, or when the setting grading is on.");

  private static final Flag HINT =
      new Flag("hint", "\"TEXT\"", "What to tell the learner if it fails.");

  CheckMagic() {
    super(
        "check",
        "[--soft] [--hint \"TEXT\"] KIND …",
        "Tests the last run: `contains TEXT`, `equals TEXT`, `matches REGEX`, `called TOOL`, `max-steps N`, `judge CRITERION`; or the workspace and Python: `file PATH`, `shell CMD`, `python EXPR`. `not` goes before any. A failure is an error.",
        Takes.TEXT,
        List.of(SOFT, HINT),
        "%check called write_file",
        "%check --soft shell python3 -m unittest");
  }

  @Override
  void run(Invocation call, RunningCell cell) {
    Check check = Check.parse(call.text());
    if (check.looksAtRun() && cell.lastRun().isBeforeComparison) {
      cell.warn("This looks at what ran before the comparison. To check its runs, use `--check`.");
    }
    CodeTrace requests = cell.trace().ofCode(cell.context().run());
    Check.Verdict verdict;
    try {
      var means = new CheckMeans(cell, cell::probe, cell.context().withListener(requests));
      verdict =
          new Judge(
                  cell.lastRun().report().orElse(null),
                  cell.session().workbench().workspace(),
                  means)
              .judge(check);
    } finally {
      requests.finish(true);
    }
    cell.context().cancellation().throwIfCancelled();
    // nbgrader gives full marks to any cell without an error.
    boolean isGraded =
        cell.settings().isOn(Setting.GRADING)
            || cell.settings().environment().containsKey("NBGRADER_EXECUTION");
    boolean forgiven = call.has(SOFT) && !isGraded;
    if (!verdict.passed() && !forgiven) {
      throw new IagentException(
          "The check failed: " + verdict.title() + ".",
          (verdict.found() + " " + call.value(HINT).orElse("")).strip());
    }
    cell.show(Scoreboard.gently(verdict, call.value(HINT).orElse(""), cell.trace().viewer()));
  }

  @Override
  List<String> suggest(Typing typing) {
    List<String> words =
        typing.before().stream().filter(w -> !w.equals(SOFT.typed()) && !w.equals("not")).toList();
    if (words.isEmpty()) {
      return Check.Kind.words();
    }
    return words.equals(List.of("called")) ? typing.toolNames() : typing.workspaceFiles("");
  }
}
