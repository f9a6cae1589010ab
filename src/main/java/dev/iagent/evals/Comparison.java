package dev.iagent.evals;

import dev.iagent.core.Cancellation;
import dev.iagent.core.IagentException;
import dev.iagent.core.Parallel;
import dev.iagent.core.Texts;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One task's runs across agents or models, and the checks that each run must pass. */
public final class Comparison {
  public static final int MOST_AT_ONCE = 8;
  public static final int MOST_IN_ALL = 100;

  private final List<String> names;
  private final int runsEach;
  private final List<Check> checks;
  private final List<Outcome> outcomes = new CopyOnWriteArrayList<>();

  public Comparison(List<String> names, int runsEach, List<Check> checks) {
    long inAll = (long) names.size() * runsEach;
    if (inAll > MOST_IN_ALL) {
      throw new IagentException(
          "That makes %s, and a comparison may have %d."
              .formatted(Texts.count(inAll, "run"), MOST_IN_ALL),
          "Lower --runs, or compare fewer at a time.");
    }
    for (String name : names) {
      if (Collections.frequency(names, name) > 1) {
        throw new IagentException(name + " is named twice.", "To repeat a run, use --runs.");
      }
    }
    this.names = names;
    this.runsEach = runsEach;
    this.checks = checks;
  }

  /** Makes the runs, and tells {@code progress} as each ends. None starts after an interrupt. */
  public void run(Function<Trial, Outcome> attempt, Runnable progress, Cancellation cancellation) {
    Parallel.map(
        trials(),
        MOST_AT_ONCE,
        trial -> {
          if (!cancellation.isCancelled()) {
            outcomes.add(attempt.apply(trial));
            progress.run();
          }
          return trial;
        });
  }

  // In rounds, so that an interrupt leaves each name about as many runs.
  private List<Trial> trials() {
    return IntStream.rangeClosed(1, runsEach)
        .boxed()
        .flatMap(number -> names.stream().map(name -> new Trial(name, number)))
        .toList();
  }

  public int size() {
    return names.size() * runsEach;
  }

  public List<Check> checks() {
    return checks;
  }

  /** The outcomes so far, by name and then by number. */
  public List<Outcome> outcomes() {
    return outcomes.stream()
        .sorted(
            Comparator.comparingInt((Outcome each) -> names.indexOf(each.trial().name()))
                .thenComparingInt(each -> each.trial().number()))
        .toList();
  }

  public List<Score> scores() {
    return names.stream().map(name -> Score.of(name, outcomes)).toList();
  }
}
