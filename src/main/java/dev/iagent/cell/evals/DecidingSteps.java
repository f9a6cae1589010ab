package dev.iagent.cell.evals;

import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the steps at which a run's chance of passing changed by more than luck would explain.
 *
 * <p>Say forks from before steps 1, 2 and 3 pass 5, 5 and 0 times of 5. What the original did at
 * step 2 is all that lies between the last two. If it made no difference, luck would split the
 * passes like that once in 252 times (Fisher's exact test). Three steps were looked at, so that
 * must be under a third of 5% (Bonferroni's correction), and it is.
 */
public final class DecidingSteps {
  private static final double RISK = 0.05;

  /** How many of the forks from before one step passed. */
  public record Count(int passes, int runs) {
    private double rate() {
      return (double) passes / runs;
    }

    private Count scaledTo(int other) {
      return new Count((int) Math.round(rate() * other), other);
    }
  }

  private final List<Count> counts;
  private final boolean originalPassed;
  private final List<Change> changes = new ArrayList<>();

  /**
   * @param counts one for each step, from the first
   * @param ending whether the original passed; null if the forks cannot be held against it
   */
  public DecidingSteps(List<Count> counts, @Nullable Boolean ending) {
    this.counts = counts;
    this.originalPassed = Boolean.TRUE.equals(ending);
    List<Count> all = new ArrayList<>(counts);
    // After the last step nothing is left to do, so every fork would end as the original did.
    int runs = ending == null ? 0 : counts.get(counts.size() - 1).runs;
    all.add(new Count(originalPassed ? runs : 0, runs));
    for (int step = 1; step < all.size(); step++) {
      if (all.get(step - 1).runs > 0 && all.get(step).runs > 0) {
        changes.add(new Change(step, all.get(step - 1), all.get(step)));
      }
    }
  }

  public List<Integer> steps() {
    return changes.stream().filter(Change::holdsUp).map(change -> change.step).toList();
  }

  /** What the sample shows, or what it cannot tell. */
  public List<Text> inWords() {
    int runs = counts.stream().mapToInt(Count::runs).sum();
    int passes = counts.stream().mapToInt(Count::passes).sum();
    List<Text> said = new ArrayList<>();
    if (runs > 0 && passes == runs) {
      said.add(Text.of("Every fork passed."));
    } else if (runs > 0 && passes == 0) {
      said.add(Text.of("No fork passed. Try a `--hint` or another `--model`, or test the check."));
    }
    Optional<Change> likeliest =
        changes.stream()
            .filter(change -> change.high().rate() > change.low().rate())
            .min(Comparator.comparingDouble(Change::luck));
    if (!steps().isEmpty()) {
      changes.stream().filter(Change::holdsUp).map(Change::asDecided).forEach(said::add);
    } else if (likeliest.isPresent()) {
      said.add(likeliest.get().asUnsure());
    } else if (said.isEmpty()) {
      said.add(Text.of("The sample points at no step."));
    }
    return said;
  }

  /**
   * The forks on both sides of a step. If the original passed we look for a rise, and otherwise for
   * a fall.
   */
  private final class Change {
    final int step;
    final Count before;
    final Count after;

    Change(int step, Count before, Count after) {
      this.step = step;
      this.before = before;
      this.after = after;
    }

    Count high() {
      return originalPassed ? after : before;
    }

    Count low() {
      return originalPassed ? before : after;
    }

    double luck() {
      return chanceOfSplit(high(), low());
    }

    boolean holdsUp() {
      return luck() < RISK / changes.size();
    }

    Text asDecided() {
      return Text.of("Step {0} decided.", step).then(figures());
    }

    Text asUnsure() {
      Text more =
          IntStream.rangeClosed(1, Comparison.MAX_FORKS / counts.size())
              .filter(runs -> runs > Math.min(before.runs, after.runs))
              .filter(
                  runs ->
                      chanceOfSplit(high().scaledTo(runs), low().scaledTo(runs))
                          < RISK / counts.size())
              .mapToObj(
                  runs -> Text.of("If those rates hold, about `--runs {0}` would tell.", runs))
              .findFirst()
              .orElse(
                  Text.of(
                      "Even {#0} run(s) in all would not tell such rates apart.",
                      Comparison.MAX_FORKS));
      return Text.of(
              "The sample cannot tell which step decided. It may be step {0}, or luck.", step)
          .then(figures())
          .then(more);
    }

    private Text figures() {
      return step < counts.size()
          ? Text.of(
              "Forks passed {0}/{1} from before it, and {2}/{3} from after it.",
              before.passes, before.runs, after.passes, after.runs)
          : Text.of(
              originalPassed
                  ? "Forks passed {0}/{1} from before it, and with it the original passed."
                  : "Forks passed {0}/{1} from before it, and with it the original failed.",
              before.passes,
              before.runs);
    }
  }

  /**
   * How often, if all these passes were dealt out at random, {@code high} would get as many or
   * more.
   */
  static double chanceOfSplit(Count high, Count low) {
    int passes = high.passes + low.passes;
    double all = logOfChoices(high.runs + low.runs, passes);
    return IntStream.rangeClosed(high.passes, Math.min(high.runs, passes))
        .mapToDouble(
            got ->
                Math.exp(logOfChoices(high.runs, got) + logOfChoices(low.runs, passes - got) - all))
        .sum();
  }

  private static double logOfChoices(int n, int k) {
    return IntStream.range(0, k).mapToDouble(i -> Math.log((n - i) / (i + 1.0))).sum();
  }
}
