package dev.iagent.cell;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.cell.evals.Cases;
import dev.iagent.cell.evals.Check;
import dev.iagent.cell.evals.Comparison;
import dev.iagent.cell.render.ComparisonView;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.model.replay.Replay;
import dev.iagent.session.Session;
import dev.iagent.session.Variables;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import dev.iagent.workspace.FileNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code %%compare}. */
final class CompareMagic extends Magic {
  private static final Flag RUNS =
      new Flag(
          "runs",
          "N",
          "Runs the task N times for each name (default 1): %d runs at once, and %d in all at most."
              .formatted(Comparison.MAX_AT_ONCE, Comparison.MAX_IN_ALL));
  private static final Flag CHECK =
      new Flag("check", "\"KIND …\"", "What a run must pass, as in %check. It may be repeated.");
  private static final Flag MAX_STEPS =
      new Flag("max-steps", "N", "Stops a run, as failed, after N replies of the model.");

  private static final Flag CASES =
      new Flag(
          "cases",
          "FILE|VAR",
          "Runs the body for each row of a CSV, Excel, JSON or JSON Lines file, or of a variable. Its columns are `{{names}}`, in the body and in checks. Up to 10,000 runs.");
  private static final Flag INTO =
      new Flag("into", "VAR", "Puts a list in a variable, with a dict for each run.");

  private static final Flag RETRY =
      new Flag(
          "retry",
          "",
          "Makes only the runs that ended in an error or an interrupt the last time, and keeps the others.");

  CompareMagic() {
    super(
        "compare",
        "NAME … [FLAGS]",
        "As `%%compare`, runs the body as a task for each named agent or model, every run in its"
            + " own copy of the workspace, and shows the results side by side.",
        Takes.WORDS_AND_BODY,
        List.of(RUNS, CHECK, CASES, INTO, MAX_STEPS, RETRY),
        "%%compare deepseek openai --runs 3 --check \"contains 391\"\nWhat is 17 * 23?");
  }

  @Override
  void run(Invocation call, RunningCell cell) {
    // All that can be refused comes first, before anything is paid for.
    if (call.names().isEmpty() || call.text().isEmpty()) {
      throw new IagentException(
          "%%compare needs names on its line, and a task below.",
          "Start the cell with %%compare a b, where each name is an agent or a model.");
    }
    call.refuseFlagInBody(flags);
    List<Check> checks = call.values(CHECK).stream().map(text -> usableCheck(text, cell)).toList();
    call.value(INTO).ifPresent(Variables::checkName);
    List<ObjectNode> cases = call.value(CASES).map(name -> cases(name, cell)).orElse(List.of());
    int runs = call.count(RUNS).orElse(1);
    int maxSteps = call.count(MAX_STEPS).orElseGet(cell::maxSteps);
    var fresh = new Comparison(call.names(), runs, checks, cases);
    var trials =
        new Trials(
            cell,
            fresh,
            call.text(),
            maxSteps,
            Stream.of(CASES, INTO)
                .flatMap(flag -> call.value(flag).stream())
                .collect(Collectors.toSet()),
            call.value(CASES).flatMap(name -> file(name, cell)));
    List<?> given = List.of(call.names(), runs, checks, cases, trials.given());
    Optional<ComparisonView> earlier =
        cell.lastRun().comparisons.find(given).filter(any -> call.has(RETRY));
    if (call.has(RETRY) && earlier.isEmpty()) {
      cell.warn("This kernel has not run this very comparison, so all of it runs.");
    }
    ComparisonView view = earlier.orElseGet(() -> new ComparisonView(fresh, cell.trace()));
    Comparison comparison = view.reopenIn(cell.trace());
    cell.lastRun().comparisons.keep(given, view);
    cell.lastRun().isBeforeComparison = true;
    Cancellation cancellation = cell.context().cancellation();
    view.showProgress();
    try {
      comparison.run(
          trial -> view.keep(trials.run(trial, view.traceOf(trial))),
          view::showProgress,
          cancellation);
    } finally {
      view.showResults();
      call.value(INTO).ifPresent(name -> cell.session().variables().set(name, comparison.asData()));
    }
    cancellation.throwIfCancelled();
    // Under --strict or --exact, a miss must stop the notebook here too.
    boolean isTest = cell.session().recordings().replay().filter(Replay::isTest).isPresent();
    if (comparison.errors() == comparison.size() || (isTest && comparison.errors() > 0)) {
      throw comparison.outcomes().stream()
          .filter(Comparison.TrialResult::isError)
          .map(each -> each.run().failure())
          .findFirst()
          .orElseThrow();
    }
    if (comparison.errors() > 0) {
      cell.warn("To make only the runs that ended in an error again, add `--retry`.");
    }
  }

  private static Optional<Path> file(String name, RunningCell cell) {
    return Stream.of(
            cell.settings().file(name),
            FileNames.resolve(cell.session().workbench().workspace().root(), name))
        .filter(Files::isRegularFile)
        .findFirst();
  }

  /** A file of that name wins over a variable. */
  private static List<ObjectNode> cases(String name, RunningCell cell) {
    Session session = cell.session();
    Optional<Path> file = file(name, cell);
    if (file.isPresent()) {
      return Cases.read(file.get(), name, cell::warn, cell.context().cancellation());
    }
    String rows =
        session
            .workbench()
            .interpreters()
            .python()
            .look(List.of(name), true, cell.context())
            .values()
            .getOrDefault(name, session.variables().texts().get(name));
    if (rows == null) {
      throw new IagentException(
          "There is no file or variable named " + Texts.cutEnd(name, 80) + ".",
          "Give a CSV, Excel, JSON or JSON Lines file, a list of dicts, or a data frame.");
    }
    return Cases.ofJson(rows, name);
  }

  /** Refuses a check that no run could pass. */
  private static Check usableCheck(String text, RunningCell cell) {
    Session session = cell.session();
    Check check = Check.parse(text);
    if (check.argument().contains("{{")) {
      return check;
    }
    if (check.kind() == Check.Kind.CALLED && !session.agents().names().contains(check.argument())) {
      session.tools().named(check.argument(), cell.context());
    } else if (check.kind() == Check.Kind.FILE) {
      session.workbench().workspace().resolve(check.argument());
    }
    return check;
  }

  @Override
  List<String> suggest(Typing typing) {
    if (typing.follows(CASES)) {
      return typing.files();
    }
    return Stream.concat(typing.session().agents().names().stream(), ModelMagic.choices().stream())
        .toList();
  }
}
