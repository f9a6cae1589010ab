package dev.iagent.cell.evals;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.LimitReached;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.Totals;
import dev.iagent.agent.Usage;
import dev.iagent.util.Cancellation;
import dev.iagent.util.CancelledException;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Parallel;
import dev.iagent.util.Texts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One task's runs across agents or models, and the checks that each run must pass. */
public final class Comparison {
  public static final int MAX_AT_ONCE = 8;
  public static final int MAX_IN_ALL = 100;
  public static final int MAX_WITH_CASES = 10_000;

  private final List<String> names;
  private final int runsEach;
  private final List<Check> checks;
  private final List<ObjectNode> cases;
  private final List<TrialResult> outcomes = new ArrayList<>();
  private int passed;
  private int failed;
  private int errors;

  /** {@code cases} is empty for a task that has none. */
  public Comparison(List<String> names, int runsEach, List<Check> checks, List<ObjectNode> cases) {
    this.cases = cases;
    long inAll = (long) names.size() * runsEach * Math.max(1, cases.size());
    int most = cases.isEmpty() ? MAX_IN_ALL : MAX_WITH_CASES;
    if (inAll > most) {
      throw new IagentException(
          "That makes %s, and a comparison may have %s."
              .formatted(Texts.count(inAll, "run"), Texts.number(most)),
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
  public void run(
      Function<Trial, TrialResult> attempt, Runnable progress, Cancellation cancellation) {
    Set<Trial> done = outcomes().stream().map(TrialResult::trial).collect(Collectors.toSet());
    Parallel.map(
        trials().stream().filter(trial -> !done.contains(trial)).toList(),
        MAX_AT_ONCE,
        trial -> {
          if (!cancellation.isCancelled()) {
            add(attempt.apply(trial));
            progress.run();
          }
          return trial;
        });
  }

  // In rounds, so that an interrupt leaves each name about as many runs.
  private List<Trial> trials() {
    return IntStream.rangeClosed(1, runsEach)
        .boxed()
        .flatMap(
            number ->
                IntStream.range(0, Math.max(1, cases.size()))
                    .boxed()
                    .flatMap(row -> names.stream().map(name -> new Trial(name, number, row))))
        .toList();
  }

  public int size() {
    return names.size() * runsEach * Math.max(1, cases.size());
  }

  public List<String> names() {
    return names;
  }

  public List<ObjectNode> cases() {
    return cases;
  }

  public synchronized int passed() {
    return passed;
  }

  public synchronized int failed() {
    return failed;
  }

  public synchronized int errors() {
    return errors;
  }

  /** Forgets the runs that do not count, so that they are made again. */
  public synchronized void reopen() {
    outcomes.removeIf(outcome -> !outcome.counts());
    errors = 0;
  }

  private synchronized void add(TrialResult outcome) {
    outcomes.add(outcome);
    if (outcome.passed()) {
      passed++;
    } else if (outcome.counts()) {
      failed++;
    } else if (outcome.isError()) {
      errors++;
    }
  }

  /** A row for each finished run, flat enough for a data frame. */
  public JsonNode asData() {
    ArrayNode rows = Json.array();
    for (TrialResult outcome : outcomes().stream().filter(TrialResult::hasEnded).toList()) {
      RunReport run = outcome.run();
      Usage usage = run.totals().usage();
      ObjectNode row =
          rows.addObject()
              .put("name", outcome.trial().name())
              .set("case", cases.isEmpty() ? null : cases.get(outcome.trial().row()));
      outcome
          .unmet()
          .forEach(
              row.put("passed", outcome.isError() ? null : outcome.passed()).putArray("failed")
                  ::add);
      row.put("answer", run.answer())
          .put("steps", run.totals().steps())
          .put("tokens", usage.input() + usage.output())
          .put("cost", usage.dollars())
          .put("seconds", run.took().toMillis() / 1000.0)
          .put("error", run.failure() == null ? null : run.failure().problem());
    }
    return rows;
  }

  public List<Check> checks() {
    return checks;
  }

  /** The outcomes so far, by name, case and number. */
  public synchronized List<TrialResult> outcomes() {
    return outcomes.stream()
        .sorted(
            Comparator.comparingInt((TrialResult each) -> names.indexOf(each.trial().name()))
                .thenComparingInt(each -> each.trial().row())
                .thenComparingInt(each -> each.trial().number()))
        .toList();
  }

  public List<Score> scores() {
    List<TrialResult> all = outcomes();
    return names.stream().map(name -> Score.of(name, all)).toList();
  }

  /** The outcomes that count for one agent or model, summed up. */
  public record Score(String name, List<TrialResult> outcomes, long errors) {
    static Score of(String name, List<TrialResult> all) {
      List<TrialResult> own =
          all.stream().filter(each -> each.trial().name().equals(name)).toList();
      return new Score(
          name,
          own.stream().filter(TrialResult::counts).toList(),
          own.stream().filter(TrialResult::isError).count());
    }

    public int runs() {
      return outcomes.size();
    }

    public long passes() {
      return outcomes.stream().filter(TrialResult::passed).count();
    }

    public long passes(Check check) {
      return outcomes.stream()
          .filter(
              each ->
                  each.verdicts().stream()
                      .anyMatch(verdict -> verdict.passed() && verdict.check().equals(check)))
          .count();
    }

    /**
     * The lower or upper end of Wilson's 95% interval for the pass rate. Runs of one case are much
     * alike, so with several cases it is they that are counted.
     */
    public double bound(boolean upper) {
      long rows = outcomes.stream().map(each -> each.trial().row()).distinct().count();
      double n = rows > 1 ? rows : runs();
      double rate = (double) passes() / runs();
      double z = 1.96;
      double reach = z * Math.sqrt(rate * (1 - rate) / n + z * z / (4 * n * n));
      return (rate + z * z / (2 * n) + (upper ? reach : -reach)) / (1 + z * z / n);
    }

    public Totals totals() {
      return outcomes.stream().map(each -> each.run().totals()).reduce(Totals.NONE, Totals::plus);
    }

    public Duration took() {
      return outcomes.stream().map(each -> each.run().took()).reduce(Duration.ZERO, Duration::plus);
    }
  }

  /**
   * One run in a comparison.
   *
   * @param name the agent's or the model's
   * @param number counts that name's runs from 1
   * @param row the place of its case, from 0
   */
  public record Trial(String name, int number, int row) {
    /** The same whenever the comparison is run, so that a recording can tell the runs apart. */
    public String label() {
      return name + "#" + number;
    }
  }

  /** What came of a trial. A run that did not finish is not judged, and so has no verdicts. */
  public record TrialResult(Comparison.Trial trial, RunReport run, List<Check.Verdict> verdicts) {
    /** An interrupt or an error says nothing about the agent, for or against. */
    public boolean counts() {
      return run.failure() == null || run.failure() instanceof LimitReached;
    }

    public boolean hasEnded() {
      return !(run.failure() instanceof CancelledException);
    }

    public boolean isError() {
      return hasEnded() && !counts();
    }

    /** The checks that it failed. */
    public List<String> unmet() {
      return verdicts.stream()
          .filter(verdict -> !verdict.passed())
          .map(verdict -> verdict.title())
          .toList();
    }

    public boolean passed() {
      return run.failure() == null && verdicts.stream().allMatch(Check.Verdict::passed);
    }
  }
}
