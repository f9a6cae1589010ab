package dev.iagent.cell;

import dev.iagent.agent.Event;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.Span;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.Totals;
import dev.iagent.cell.evals.Check;
import dev.iagent.cell.render.ComparisonView;
import dev.iagent.conversation.CellRun;
import dev.iagent.session.Fork;
import dev.iagent.session.Runs;
import dev.iagent.session.Task;
import dev.iagent.util.IagentException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the notebook ran last, for {@code %check}, {@code %keep} and {@code --retry}. */
final class LastRun {
  private static final int COMPARISONS_KEPT = 10;

  final KeptCode code = new KeptCode();
  private final Map<List<?>, ComparisonView> comparisons = new LinkedHashMap<>();
  private volatile @Nullable RunReport task;
  private volatile @Nullable RunReport directCall;
  private volatile @Nullable Span codeRun;
  private volatile boolean isBeforeCode;
  private volatile boolean isBeforeComparison;
  private volatile int appliedRun;
  private final Map<List<?>, String> intoVariables = new ConcurrentHashMap<>();
  private final Map<String, Runs.Run> forkedBy = new ConcurrentHashMap<>();

  /** The last task, even one that failed; with none, the last direct call. */
  Optional<RunReport> report() {
    return Optional.ofNullable(task == null ? directCall : task);
  }

  /** What a check looks at. */
  Optional<RunReport> reportFor(Check check) {
    return codeFor(check).map(this::reportOf).or(this::report);
  }

  /** Whether it looks at a task, although a cell's code has asked a model since. */
  boolean passesOverCode(Check check) {
    return isBeforeCode && task != null && check.looksAtRun() && codeFor(check).isEmpty();
  }

  /**
   * The code that a check looks at. Code has no answer, so only max-steps and called apply to it.
   */
  private Optional<Span> codeFor(Check check) {
    return Optional.ofNullable(codeRun)
        .filter(
            span ->
                check.kind() == Check.Kind.MAX_STEPS
                    || (check.kind() == Check.Kind.CALLED
                        && span.tree().anyMatch(LastRun::offersTools)));
  }

  private static boolean offersTools(Span span) {
    return span.input() instanceof Event.RequestStarted step && !step.news().tools().isEmpty();
  }

  private RunReport reportOf(Span ofCode) {
    RunReport direct = task == null ? directCall : null;
    var failure = new IagentException("The cell's code ended in an error.", "");
    // A check that the code makes is code of its own.
    List<Span> asked = ofCode.children().filter(span -> !span.isFor(Event.Purpose.CODE)).toList();
    return new RunReport(
            "",
            direct == null ? List.of() : direct.calls(),
            Totals.NONE,
            Duration.ZERO,
            ofCode.hasFailed() ? failure : null)
        .after(asked);
  }

  Optional<RunReport> task() {
    return Optional.ofNullable(task);
  }

  boolean isBeforeComparison() {
    return isBeforeComparison;
  }

  /** Makes a cell's code the last run, as soon as it asks a model by itself. */
  RunContext watching(RunContext cellsCode) {
    Span own = cellsCode.span();
    return cellsCode.watchedBy(
        entry -> {
          Span span = entry.span();
          if (entry.event() instanceof Event.Started
              && span.isFor(Event.Purpose.REQUEST)
              && !span.isNested()
              && span.path().stream()
                  .filter(outer -> outer.isFor(Event.Purpose.CODE))
                  .allMatch(own::equals)) {
            forkedBy.clear();
            codeRun = own;
            isBeforeCode = true;
            isBeforeComparison = false;
          }
        });
  }

  /** Keeps a task's report, and gives its answer. A failure is the cell's error. */
  String answerOf(RunReport report) {
    forkedBy.clear();
    take(report);
    return report.answerOrThrow();
  }

  private void take(RunReport report) {
    task = report;
    appliedRun = 0;
    isBeforeCode = false;
    isBeforeComparison = false;
    forgetEndedCode();
    code.addTask(report.ran());
  }

  /** Forgets the last code, unless it is still running and has started this task. */
  private void forgetEndedCode() {
    codeRun = Optional.ofNullable(codeRun).filter(span -> span.output().isEmpty()).orElse(null);
  }

  /** {@code call} must have no key in it. */
  void calledDirectly(ToolCall call, ToolResult result) {
    isBeforeComparison = isBeforeComparison && task != null;
    directCall = new RunReport(result.text(), List.of(call), Totals.NONE, Duration.ZERO, null);
  }

  /** Keeps a comparison for --retry, which finds it by all that it was {@code given}. */
  synchronized void compared(List<?> given, ComparisonView view) {
    isBeforeComparison = true;
    comparisons.remove(given);
    comparisons.put(given, view);
    if (comparisons.size() > COMPARISONS_KEPT) {
      comparisons.remove(comparisons.keySet().iterator().next());
    }
  }

  /** Notes that a fork has run, so that %check can warn that it does not look at forks. */
  void ranInCopies() {
    isBeforeComparison = true;
  }

  /** Notes a task's --into, for a fork that is applied in its place. */
  void keepsIn(String variable, CellRun cell, Task given) {
    intoVariables.put(List.of(cell, given.prompt()), variable);
  }

  Optional<String> intoOf(Fork fork) {
    return Optional.ofNullable(intoVariables.get(List.of(fork.cell(), fork.task().prompt())));
  }

  /** Has a fork count as the last task. */
  void applied(Runs.Run run) {
    take(run.report());
    appliedRun = run.number;
  }

  /** The number of the run that was applied, if no task has run since; else 0. */
  int appliedRun() {
    return appliedRun;
  }

  /**
   * A cell that is run again forks what it did before, and not a fork that has been applied since.
   */
  Runs.Run forkedBy(@Nullable String cellId, Supplier<Runs.Run> last) {
    return cellId == null ? last.get() : forkedBy.computeIfAbsent(cellId, any -> last.get());
  }

  synchronized Optional<ComparisonView> comparison(List<?> given) {
    return Optional.ofNullable(comparisons.get(given));
  }

  void forget() {
    forkedBy.clear();
    appliedRun = 0;
    task = null;
    directCall = null;
    forgetEndedCode();
    isBeforeComparison = false;
  }
}
