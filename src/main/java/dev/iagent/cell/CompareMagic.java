package dev.iagent.cell;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.RunContext;
import dev.iagent.cell.evals.AnswerKey;
import dev.iagent.cell.evals.Cases;
import dev.iagent.cell.evals.Check;
import dev.iagent.cell.evals.Comparison;
import dev.iagent.cell.evals.TrialValues;
import dev.iagent.cell.render.ComparisonView;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.grammar.PlainCells;
import dev.iagent.session.InterpreterCopies;
import dev.iagent.session.NamedAgents;
import dev.iagent.session.Task;
import dev.iagent.session.ToolRegistry;
import dev.iagent.session.Variables;
import dev.iagent.session.Workbench;
import dev.iagent.session.Workbenches;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.util.IagentException;
import dev.iagent.util.Lists;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.FileNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code %%compare}. */
record CompareMagic(
    Contenders contenders,
    NamedAgents agents,
    ToolRegistry tools,
    Workbenches workbenches,
    Variables variables,
    Settings settings,
    LastRun lastRun,
    Trials.Branches branches,
    TrialRunner runner)
    implements Magic {
  private static final Flag RUNS =
      new Flag(
          "runs",
          "N",
          Text.of(
              "Runs the task N times for each name (default 1): {0} runs at once, and {1} in all at most.",
              Comparison.MAX_AT_ONCE, Comparison.MAX_IN_ALL));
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

  @Override
  public Declaration declaration() {
    return new Declaration(
        "%compare NAME … [FLAGS]",
        "As `%%compare`, runs the body as a task for each named agent or model, every run in its"
            + " own copy of the workspace, and shows the results side by side.",
        Takes.WORDS_AND_BODY,
        List.of(RUNS, CHECK, CASES, INTO, MAX_STEPS, RETRY),
        "%%compare deepseek openai --runs 3 --check \"contains 391\"\nWhat is 17 * 23?");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    // All that can be refused comes first, before anything is paid for.
    if (call.names().isEmpty() || call.text().isEmpty()) {
      throw new IagentException(
          "%%compare needs names on its line, and a task below.",
          "Start the cell with %%compare a b, where each name is an agent or a model.");
    }
    call.refuseFlagInBody(declaration().flags());
    List<Check> checks =
        call.values(CHECK).stream().map(text -> runner.usableCheck(text, cell)).toList();
    call.value(INTO).ifPresent(Variables::checkName);
    List<ObjectNode> cases = call.value(CASES).map(name -> cases(name, cell)).orElse(List.of());
    int runs = call.count(RUNS).orElse(1);
    Trials trials = prepare(new Comparison(call.names(), runs, checks, cases), call, cell);

    List<?> tuning =
        Stream.of(Setting.TEMPERATURE, Setting.THINKING, Setting.SYSTEM_PROMPT)
            .map(settings::text)
            .toList();
    List<?> given =
        List.of(call.names(), runs, checks, cases, trials.tasks(), trials.values().used(), tuning);
    Optional<ComparisonView> earlier = lastRun.comparison(given).filter(any -> call.has(RETRY));
    if (call.has(RETRY) && earlier.isEmpty()) {
      cell.warn("This kernel has not run this very comparison, so all of it runs.");
    }
    ComparisonView view =
        earlier.orElseGet(() -> new ComparisonView(trials.comparison(), cell.trace()));
    Comparison comparison = view.comparison();
    lastRun.compared(given, view);
    runner.run(
        view,
        trials::run,
        () -> {
          view.showResults();
          call.value(INTO).ifPresent(name -> variables.set(name, comparison.asData()));
        },
        cell);
    if (comparison.errors() > 0) {
      cell.warn("To make only the runs that ended in an error again, add `--retry`.");
    }
  }

  /** Refuses whatever could not run, or could not be kept apart from the other runs. */
  private Trials prepare(Comparison comparison, Invocation call, RunningCell cell) {
    Workbench workbench = workbenches.current();
    RunContext context = cell.context();
    int maxSteps = call.count(MAX_STEPS).orElse(settings.integer(Setting.MAX_STEPS).orElseThrow());
    Map<String, Task> tasks = new HashMap<>();
    call.names()
        .forEach(
            name ->
                tasks.put(
                    name, Task.of(contenders.named(name, cell.context()), call.text(), maxSteps)));
    Set<String> hidden =
        Stream.of(CASES, INTO)
            .flatMap(flag -> call.value(flag).stream())
            .collect(Collectors.toSet());
    var values =
        new TrialValues(comparison, call.text(), hidden, workbench.interpreters(), context);

    Set<String> offered = new HashSet<>();
    tasks.values().forEach(task -> offered.addAll(tools.reachableBy(task.agent(), context)));
    tools.checkKeptApart(offered);
    if (offered.contains("python")) {
      values.hideCopiesOfCases(workbench.interpreters(), context);
    }
    comparison
        .checks()
        .forEach(check -> check.kind().language().map(PlainCells::word).ifPresent(offered::add));
    var copies = InterpreterCopies.of(workbench, offered, values.withheld(), context);

    List<Path> known = new ArrayList<>(List.of(settings.notebook()));
    call.value(CASES).flatMap(this::file).ifPresent(known::add);
    Path root = workbench.workspace().root();
    var answers =
        AnswerKey.find(comparison.cases(), root, known, call.text(), context.cancellation());
    return new Trials(comparison, tasks, values, answers, copies, cell, branches);
  }

  private Optional<Path> file(String name) {
    return Stream.of(settings.file(name), FileNames.resolve(workbenches.workspace().root(), name))
        .filter(Files::isRegularFile)
        .findFirst();
  }

  /** A file of that name wins over a variable. */
  private List<ObjectNode> cases(String name, RunningCell cell) {
    Optional<Path> file = file(name);
    if (file.isPresent()) {
      return Cases.read(file.get(), name, cell::warn, cell.context().cancellation());
    }
    Interpreter.Globals inCells =
        workbenches.interpreters().look(List.of(name), true, cell.context());
    String rows = inCells.values().getOrDefault(name, variables.texts().get(name));
    if (rows == null) {
      throw new IagentException(
          "There is no file or variable named {0}.",
          "Give a CSV, Excel, JSON or JSON Lines file, a list of dicts, or a data frame.",
          Texts.cutEnd(name, 80));
    }
    return Cases.ofJson(rows, name);
  }

  @Override
  public List<String> suggest(Typing typing) {
    return Lists.join(agents.names(), ModelMagic.choices());
  }
}
