package dev.iagent.cell.evals;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.LimitReached;
import dev.iagent.agent.OverBudget;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.Totals;
import dev.iagent.agent.Usage;
import dev.iagent.util.Cancellation;
import dev.iagent.util.CancelledException;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Parallel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One task's runs across agents or models, and the checks that each run must pass. */
public final class Comparison {
  public static final int MAX_AT_ONCE = 8;
  public static final int MAX_IN_ALL = 100;
  public static final int MAX_WITH_CASES = 10_000;
  public static final int MAX_FORKS = 1_000;

  private final List<String> names;
  private final List<Check> checks;
  private final List<ObjectNode> cases;
  private final List<Trial> trials = new ArrayList<>();
  private final Map<Trial, TrialResult> outcomes = new HashMap<>();
  private int passed;
  private int failed;
  private int errors;
  private volatile @Nullable OverBudget overBudget;

  /** {@code cases} is empty for a task that has none. */
  public Comparison(List<String> names, int runsEach, List<Check> checks, List<ObjectNode> cases) {
    this(names, runsEach, checks, cases, cases.isEmpty() ? MAX_IN_ALL : MAX_WITH_CASES);
  }

  /** A comparison of forks. Each name is the number of a step. */
  public static Comparison ofSteps(List<String> steps, int runsEach, List<Check> checks) {
    return new Comparison(steps, runsEach, checks, List.of(), MAX_FORKS);
  }

  private Comparison(
      List<String> names, int runsEach, List<Check> checks, List<ObjectNode> cases, int most) {
    this.cases = cases;
    long inAll = (long) names.size() * runsEach * Math.max(1, cases.size());
    if (inAll > most) {
      throw new IagentException(
          "That makes {#0} run(s), and there may be {#1} at most.",
          "Lower --runs, or take fewer at a time.",
          inAll,
          most);
    }
    for (String name : names) {
      if (Collections.frequency(names, name) > 1) {
        throw new IagentException("{0} is named twice.", "To repeat a run, use --runs.", name);
      }
      for (int row = 0; row < Math.max(1, cases.size()); row++) {
        for (int number = 1; number <= runsEach; number++) {
          trials.add(new Trial(name, number, row));
        }
      }
    }
    this.names = names;
    this.checks = checks;
  }

  /**
   * Makes the runs, and tells {@code progress} as each ends. None starts after an interrupt, or
   * once a budget that they share is spent.
   */
  public void run(
      Function<Trial, TrialResult> attempt, Runnable progress, Cancellation cancellation) {
    Parallel.map(
        waiting(),
        MAX_AT_ONCE,
        trial -> {
          if (!cancellation.isCancelled() && overBudget == null) {
            add(attempt.apply(trial));
            progress.run();
          }
          return trial;
        });
  }

  // In rounds, so that an interrupt leaves each name about as many runs.
  private synchronized List<Trial> waiting() {
    return trials.stream()
        .filter(trial -> !outcomes.containsKey(trial))
        .sorted(Comparator.comparingInt(Trial::number).thenComparingInt(Trial::row))
        .toList();
  }

  public int size() {
    return trials.size();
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

  public Optional<OverBudget> overBudget() {
    return Optional.ofNullable(overBudget);
  }

  /** What the runs that ended in an error said. */
  public List<IagentException> failures() {
    return outcomes().stream()
        .filter(TrialResult::isError)
        .map(each -> Objects.requireNonNull(each.run().failure()))
        .toList();
  }

  /** Forgets the runs that do not count, so that they are made again. */
  public synchronized void reopen() {
    outcomes.values().removeIf(outcome -> !outcome.counts());
    errors = 0;
  }

  private synchronized void add(TrialResult outcome) {
    outcomes.put(outcome.trial(), outcome);
    if (outcome.passed()) {
      passed++;
    } else if (outcome.counts()) {
      failed++;
    } else if (outcome.isError()) {
      errors++;
    } else if (outcome.run().failure() instanceof OverBudget spent) {
      overBudget = spent;
    }
  }

  /** A row for each finished run, flat enough for a data frame. */
  public JsonNode asData() {
    ArrayNode rows = Json.array();
    for (TrialResult outcome : outcomes().stream().filter(TrialResult::hasEnded).toList()) {
      RunReport run = outcome.run();
      Usage usage = run.totals().usage();
      ObjectNode row = rows.addObject().put("name", outcome.trial().name());
      row.set("case", cases.isEmpty() ? null : cases.get(outcome.trial().row()));
      row.put("passed", outcome.isError() ? null : outcome.passed());
      outcome.unmet().forEach(row.putArray("failed")::add);
      row.put("answer", run.answer())
          .put("steps", run.totals().steps())
          .put("tokens", usage.tokens())
          .put("cost", usage.dollars())
          .put("seconds", run.took().toMillis() / 1000.0)
          .put("error", run.failure() == null ? null : run.failure().problem().english());
    }
    return rows;
  }

  public List<Check> checks() {
    return checks;
  }

  /** The outcomes so far, by name, case and number. */
  public synchronized List<TrialResult> outcomes() {
    return trials.stream().map(outcomes::get).filter(Objects::nonNull).toList();
  }

  public List<Score> scores() {
    return names.stream().map(this::score).toList();
  }

  private Score score(String name) {
    List<TrialResult> own =
        outcomes().stream().filter(each -> each.trial().name().equals(name)).toList();
    long unfinished = own.stream().filter(TrialResult::isError).count();
    return new Score(name, own.stream().filter(TrialResult::counts).toList(), unfinished);
  }

  /** The outcomes that count for one agent or model, summed up. */
  public record Score(String name, List<TrialResult> outcomes, long errors) {
    public int runs() {
      return outcomes.size();
    }

    public long passes() {
      return outcomes.stream().filter(TrialResult::passed).count();
    }

    public long passes(Check check) {
      return outcomes.stream().filter(each -> each.met(check)).count();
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
    public static TrialResult failed(Trial trial, RunReport soFar, IagentException why) {
      return new TrialResult(
          trial,
          new RunReport(soFar.answer(), List.of(), soFar.totals(), soFar.took(), why),
          List.of());
    }

    /** An interrupt or an error says nothing about the agent, for or against. */
    public boolean counts() {
      return run.failure() == null || run.failure() instanceof LimitReached;
    }

    public boolean hasEnded() {
      return !(run.failure() instanceof CancelledException || run.failure() instanceof OverBudget);
    }

    public boolean isError() {
      return hasEnded() && !counts();
    }

    boolean met(Check check) {
      return verdicts.stream().anyMatch(each -> each.passed() && each.check().equals(check));
    }

    /** The checks that it failed. */
    public List<String> unmet() {
      return verdicts.stream().filter(each -> !each.passed()).map(Check.Verdict::title).toList();
    }

    public boolean passed() {
      return run.failure() == null && verdicts.stream().allMatch(Check.Verdict::passed);
    }
  }
}
