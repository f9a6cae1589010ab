package dev.iagent.session;

import dev.iagent.agent.RunReport;
import dev.iagent.agent.Span;
import dev.iagent.conversation.Journal;
import dev.iagent.util.IagentException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A kernel's latest runs, by number. A run is a task, a fork, or all that one cell's code asked
 * for.
 */
public final class Runs {
  public static final int MAX_KEPT = 200;

  /** One run, which may still be going on. */
  public static final class Run {
    public final int number;
    public final Span span;

    /** Its task as typed; empty for code. */
    public final String prompt;

    /** The run that it is a fork of; 0 if it is none. */
    public final int forkOf;

    private final @Nullable Journal journal;
    private volatile @Nullable TaskSteps steps;
    private volatile @Nullable IagentException failure;

    private Run(int number, Span span, String prompt, int forkOf, @Nullable Journal journal) {
      this.journal = journal;
      this.number = number;
      this.span = span;
      this.prompt = prompt;
      this.forkOf = forkOf;
    }

    /** Its steps. Empty until it has ended, and for a team's run or code. */
    public Optional<TaskSteps> steps() {
      return Optional.ofNullable(steps);
    }

    /** The report of a run that has steps. A fork's includes the steps before it. */
    public RunReport report() {
      TaskSteps taken = steps().orElseThrow();

      return RunReport.of(span, prompt, taken.task().maxSteps(), failure).after(taken.takenOver());
    }

    void failed(IagentException why) {
      failure = why;
    }

    /** The journal of its cell. */
    public Optional<Path> file() {
      return Optional.ofNullable(journal).flatMap(Journal::file);
    }

    void ended(TaskSteps taken) {
      steps = taken;
    }
  }

  private final NavigableMap<Integer, Run> runs = new TreeMap<>();

  private final Map<Span, Journal> journals = new WeakHashMap<>();

  /** Notes which journal will have the runs of a cell. */
  public synchronized void keptIn(Journal journal, Span cell) {
    journals.put(cell, journal);
  }

  /** Lists a run, unless it is there already. */
  synchronized Run add(Span span, String prompt, int forkOf) {
    for (Run known : runs.descendingMap().values()) {
      if (known.span.equals(span)) {
        return known;
      }
    }
    var run =
        new Run(
            runs.isEmpty() ? 1 : runs.lastKey() + 1,
            span,
            prompt,
            forkOf,
            journals.get(span.path().get(0)));
    runs.put(run.number, run);
    runs.remove(run.number - MAX_KEPT);
    return run;
  }

  /** Oldest first. */
  public synchronized List<Run> all() {
    return List.copyOf(runs.values());
  }

  /** Their spans, by number. */
  public synchronized Map<Integer, Span> spans() {
    Map<Integer, Span> spans = new TreeMap<>();
    runs.forEach((number, run) -> spans.put(number, run.span));
    return spans;
  }

  public synchronized Optional<Run> last(Predicate<Run> wanted) {
    return runs.descendingMap().values().stream().filter(wanted).findFirst();
  }

  public synchronized Run numbered(int number) {
    Run run = runs.get(number);
    if (run == null) {
      throw new IagentException(
          !runs.isEmpty() && number >= 1 && number < runs.firstKey()
              ? "Run {0} is no longer kept, as only the last {1} are."
              : "There is no run {0}.",
          "%runs lists them.",
          number,
          MAX_KEPT);
    }
    return run;
  }
}
