package dev.iagent.cell.evals;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.iagent.cell.evals.DecidingSteps.Count;
import dev.iagent.util.Text;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DecidingStepsTest {
  private static DecidingSteps of(Boolean ending, int runs, int... passes) {
    return new DecidingSteps(
        IntStream.of(passes).mapToObj(n -> new Count(n, runs)).toList(), ending);
  }

  private static String said(DecidingSteps found) {
    return Text.join(" ", found.inWords()).english();
  }

  @Test
  void theChanceIsFishers() {
    assertThat(DecidingSteps.chanceOfSplit(new Count(5, 5), new Count(0, 5)))
        .isCloseTo(1 / 252.0, within(1e-12));
    assertThat(DecidingSteps.chanceOfSplit(new Count(3, 4), new Count(1, 4)))
        .isCloseTo(17 / 70.0, within(1e-12));
    assertThat(DecidingSteps.chanceOfSplit(new Count(0, 900), new Count(50, 100)))
        .isCloseTo(1, within(1e-9));
  }

  @Test
  void aStepIsNamedOnlyIfItsFallHoldsUpAmongAllTheSteps() {
    assertThat(of(false, 5, 5, 5, 0, 0).steps()).containsExactly(2);
    assertThat(of(false, 10, 10, 0, 10, 0).steps()).containsExactly(1, 3);
    int[] ofFifty = IntStream.rangeClosed(1, 50).map(step -> step <= 7 ? 5 : 0).toArray();
    assertThat(of(false, 5, ofFifty).steps()).isEmpty();
    assertThat(said(of(false, 5, ofFifty))).contains("cannot tell", "may be step 7", "--runs 7`");
    assertThat(said(of(false, 50, 26, 25, 24, 20, 15, 10, 6, 3, 2, 1))).contains("Even 1,000 runs");
  }

  @Test
  void theLastStepIsHeldAgainstTheOriginal() {
    assertThat(said(of(false, 5, 5, 5)))
        .contains("Every fork passed", "Step 2 decided", "original failed");
    assertThat(said(of(true, 5, 5, 5))).isEqualTo("Every fork passed.");
    assertThat(said(of(null, 5, 5, 5))).isEqualTo("Every fork passed.");
    assertThat(said(of(false, 5, 0, 0))).startsWith("No fork passed").doesNotContain("step");
  }

  @Test
  void aRunThatPassedWasDecidedByARise() {
    assertThat(of(true, 5, 0, 0, 5).steps()).containsExactly(2);
    assertThat(said(of(null, 5, 0, 0, 5))).contains("no step");
  }

  @Test
  void aStepWithNoRunsOnOneSideIsNotJudged() {
    var found =
        new DecidingSteps(List.of(new Count(9, 9), new Count(0, 0), new Count(0, 9)), false);
    assertThat(found.steps()).isEmpty();
  }

  @Test
  void whereNoStepMattersOneIsNamedInUnderOneSampleOfTwenty() {
    var random = new Random(1);
    int named = 0;
    for (int sample = 0; sample < 1000; sample++) {
      int[] passes = IntStream.range(0, 12).map(step -> random.ints(20, 0, 2).sum()).toArray();
      named += of(null, 20, passes).steps().isEmpty() ? 0 : 1;
    }
    assertThat(named).isLessThan(50);
  }
}
