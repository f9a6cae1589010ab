package dev.iagent.cell;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.ToolCall;
import dev.iagent.cell.evals.Check;
import dev.iagent.cell.evals.Comparison;
import dev.iagent.cell.render.Scoreboard;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.grammar.Keyboards;
import dev.iagent.session.Fork;
import dev.iagent.session.Runs;
import dev.iagent.session.TaskSteps;
import dev.iagent.session.ToolRegistry;
import dev.iagent.session.Variables;
import dev.iagent.session.Workbenches;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.workspace.changes.Undo;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code %fork}. */
record ForkMagic(
    Runs runs,
    ToolRegistry tools,
    Workbenches workbenches,
    Variables variables,
    LastRun lastRun,
    Trials.Branches branches,
    ForkSampling sampling)
    implements Magic {
  private static final String ALL = "all";
  private static final int MAX_NAMED = 10;
  private static final Flag RESULT =
      new Flag(
          "result",
          "\"TEXT\"",
          "Keeps step N's reply, and gives TEXT as the result of its call, which does not run. Repeat it for each call.");
  private static final Flag CALL =
      new Flag(
          "call", "K", "Gives the result to call K of that step, and keeps the others' results.");
  private static final Flag HINT = new Flag("hint", "\"TEXT\"", "Says this to the model first.");
  private static final Flag MODEL =
      new Flag("model", "PROVIDER/MODEL", "Goes on with this model, such as `human`.");
  private static final Flag RUN =
      new Flag("run", "R", "Forks this run of `%runs`, and not the last task.");
  private static final Flag MAX_STEPS = new Flag("max-steps", "N", "Stops at step N.");
  private static final Flag CHECK =
      new Flag("check", "\"KIND …\"", "What a run must pass, as in %check. It may be repeated.");
  private static final Flag APPLY =
      new Flag(
          "apply",
          "",
          "Makes the fork's conversation and files the notebook's, if it passes its checks. With no step, it takes the last fork.");
  private static final Flag RUNS =
      new Flag(
          "runs",
          "K",
          Text.of(
              "Forks K times from each step (with `all`, {0} by default), and {1} times in all at most. It needs a `--check`.",
              ForkSampling.USUAL_RUNS, Comparison.MAX_FORKS));
  private static final Flag INTO =
      new Flag("into", "VAR", "Puts a list in a variable, with a dict for each run.");

  @Override
  public Declaration declaration() {
    return new Declaration(
        "%fork N|all [FLAGS]",
        "Takes the last task as it stood before step N, with the files of that moment in a copy, and asks the model from there. `all` does so from every step, and charts the pass rate.",
        Takes.ONE_WORD,
        List.of(RESULT, CALL, HINT, MODEL, RUN, MAX_STEPS, CHECK, APPLY, RUNS, INTO),
        "%fork 3 --hint \"Read the tests first.\"",
        "%fork 2 --result \"No such file.\"",
        "%fork all --runs 5 --check \"contains 391\"",
        "%fork --apply");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    if (call.word().isEmpty()) {
      applyEarlier(call, cell);
      return;
    }
    Runs.Run of =
        call.count(RUN)
            .map(runs::numbered)
            .orElseGet(() -> lastRun.forkedBy(cell.source().id(), this::lastTask));
    TaskSteps steps = stepsOf(of);
    List<Check> checks =
        call.values(CHECK).stream().map(text -> sampling.trials().usableCheck(text, cell)).toList();
    call.value(INTO).ifPresent(Variables::checkName);
    Map<String, Fork> forks = new LinkedHashMap<>();
    numbers(call, steps)
        .forEach(step -> forks.put(String.valueOf(step), fork(steps, step, call, cell)));
    boolean isSample = isAll(call) || call.has(RUNS);
    if (isSample) {
      call.allowOnly(
          isAll(call) ? ALL : RUNS.typed(),
          RESULT,
          CALL,
          HINT,
          MODEL,
          RUN,
          MAX_STEPS,
          CHECK,
          RUNS,
          INTO);
    }
    int runsEach = call.count(RUNS).orElse(isSample ? ForkSampling.USUAL_RUNS : 1);
    var comparison = Comparison.ofSteps(List.copyOf(forks.keySet()), runsEach, checks);
    boolean isChanged = Stream.of(HINT, MODEL, MAX_STEPS).anyMatch(call::has);
    var plan = new ForkSampling.Plan(of, comparison, forks, isAll(call), isChanged);
    if (isSample) {
      sampling.require(plan, cell);
    }
    // The rows of an earlier sample would give a fork its answer.
    Set<String> withheld = call.value(INTO).map(Set::of).orElse(Set.of());
    var runner = new ForkRunner(of, checks, withheld, workbenches.current(), tools, branches, cell);
    Runnable keep = () -> call.value(INTO).ifPresent(name -> variables.set(name, rows(comparison)));
    lastRun.ranInCopies();
    if (isSample) {
      sampling.run(plan, runner, keep, cell);
      return;
    }
    try {
      runOne(comparison, List.copyOf(forks.values()).get(0), runner, call.has(APPLY), cell);
    } finally {
      keep.run();
    }
  }

  private void runOne(
      Comparison one, Fork fork, ForkRunner runner, boolean applies, RunningCell cell) {
    RunContext context = cell.context();
    Runnable work =
        () ->
            one.run(
                trial -> runner.run(trial, fork, runs, context), () -> {}, context.cancellation());
    boolean isUntouched = cell.transaction().inCopies(work, context);
    context.cancellation().throwIfCancelled();
    Comparison.TrialResult outcome = one.outcomes().get(0);
    outcome.run().answerOrThrow();
    outcome
        .verdicts()
        .forEach(verdict -> cell.show(Scoreboard.gently(verdict, "", cell.trace().viewer())));
    Runs.Run made = runs.last(run -> run.forkOf > 0).orElseThrow();
    if (applies && outcome.passed()) {
      apply(made, cell);
    } else if (applies || isUntouched) {
      cell.say(
          applies
              ? "Run {0} did not pass its checks, so it was not applied. `%fork --apply` applies it all the same."
              : "This was run {0}, and the notebook is as it was. `%fork --apply` makes it the notebook's own.",
          made.number);
    }
  }

  private void applyEarlier(Invocation call, RunningCell cell) {
    if (!call.has(APPLY)) {
      throw misuse("%fork needs the number of a step, or all.");
    }
    call.allowOnly(APPLY.typed(), APPLY, RUN);
    apply(call.count(RUN).map(runs::numbered).orElseGet(this::lastFork), cell);
  }

  private void apply(Runs.Run run, RunningCell cell) {
    Fork end = stepsOf(run).end();
    Undo.Reversed files = cell.transaction().adopt(end, cell.context());
    lastRun.applied(run);
    RunReport report = run.report();
    if (report.failure() == null) {
      lastRun
          .intoOf(end)
          .ifPresent(name -> variables.set(name, end.task().valueOf(report.answer())));
    }
    cell.say(
        files.changedAnything()
            ? "The notebook goes on from run {0}. `%undo` takes the files back."
            : "The notebook goes on from run {0}.",
        run.number);
    files.leftAloneInWords().forEach(cell.context()::notice);
    if (!files.files().isEmpty()) {
      cell.context().emit(new Event.FilesChanged(files.files()));
    }
  }

  /** The last task. A fork counts only once it has been applied. */
  private Runs.Run lastTask() {
    return runs.last(run -> run.number == lastRun.appliedRun())
        .or(() -> runs.last(run -> run.forkOf == 0 && run.span.isFor(Event.Purpose.TASK)))
        .or(() -> runs.last(any -> true))
        .orElseThrow(
            () ->
                new IagentException(
                    "This kernel has run no task to fork.", "Run the task's cell first."));
  }

  /**
   * The last fork, if no task has run since. Applying an older one would undo that task, so it
   * needs --run.
   */
  private Runs.Run lastFork() {
    return runs.last(run -> run.span.isFor(Event.Purpose.TASK))
        .filter(run -> run.forkOf > 0)
        .orElseThrow(
            () ->
                new IagentException(
                    "There has been no fork since the last task.",
                    "Make one first, as with %fork 2."));
  }

  private TaskSteps stepsOf(Runs.Run run) {
    if (!run.span.isFor(Event.Purpose.TASK)) {
      throw new IagentException(
          "Run {0} was made by a cell's code, whose state cannot be taken back.",
          "Record it, and go live at any request with %replay FILE --live-from N.", run.number);
    }
    TaskSteps steps =
        run.steps()
            .orElseThrow(
                () ->
                    new IagentException(
                        run.span.output().isEmpty()
                            ? "Run {0} has not ended."
                            : "Run {0} is a team's, and its steps are its members'.",
                        "Fork a task of one agent that has ended, as after %agent --as NAME.",
                        run.number));
    if (!steps.end().moment().isOf(workbenches.current())) {
      throw new IagentException(
          "Run {0} was made in a workspace that has been left.", "Run its task again.", run.number);
    }
    return steps;
  }

  private static boolean isAll(Invocation call) {
    return Keyboards.plain(call.word().orElseThrow()).equalsIgnoreCase(ALL);
  }

  private IntStream numbers(Invocation call, TaskSteps steps) {
    String word = Keyboards.plain(call.word().orElseThrow());
    if (!isAll(call) && !word.matches("\\d{1,6}")) {
      throw misuse("%fork needs the number of a step, or all.");
    }
    if (isAll(call) && call.has(RESULT)) {
      throw misuse("--result is for the call of one step.");
    }
    return isAll(call)
        ? IntStream.rangeClosed(1, steps.last())
        : IntStream.of(Integer.parseInt(word));
  }

  private Fork fork(TaskSteps steps, int step, Invocation call, RunningCell cell) {
    List<String> results = call.values(RESULT).stream().map(text -> filled(text, cell)).toList();
    Fork fork =
        results.isEmpty() && !call.has(CALL)
            ? steps.before(step)
            : steps.after(step, byPlace(results, call.count(CALL), step, steps.callsOf(step)));
    return call.value(HINT)
        .map(hint -> fork.withHint(filled(hint, cell)))
        .orElse(fork)
        .with(call.value(MODEL).orElse(null), call.count(MAX_STEPS).orElse(null));
  }

  private String filled(String text, RunningCell cell) {
    return tools
        .secrets()
        .mask(workbenches.interpreters().valuesIn(text, cell.context()).inProse(text));
  }

  private static Map<Integer, String> byPlace(
      List<String> results, Optional<Integer> place, int step, List<ToolCall> calls) {
    if (calls.isEmpty()) {
      throw new IagentException(
          "Step {0} made no call, so there is no result to give.",
          "To tell the model something, use --hint.", step);
    }
    if (place.isPresent()
        ? results.size() != 1 || place.get() > calls.size()
        : results.size() != calls.size()) {
      throw new IagentException(
          "Step {0} made {#1} call(s): {2}.",
          "Give a --result for each, or one with its place, as in --call 1.",
          step,
          calls.size(),
          Text.someOf(calls.stream().map(ToolCall::name).toList(), MAX_NAMED));
    }
    return IntStream.range(0, results.size())
        .boxed()
        .collect(Collectors.toMap(i -> place.orElse(i + 1), results::get));
  }

  private static JsonNode rows(Comparison comparison) {
    JsonNode rows = comparison.asData();
    rows.forEach(row -> ((ObjectNode) row).put("step", row.path("name").asInt()));
    return rows;
  }

  @Override
  public List<String> suggest(Typing typing) {
    return typing.follows(MODEL) ? ModelMagic.choices() : List.of(ALL);
  }
}
