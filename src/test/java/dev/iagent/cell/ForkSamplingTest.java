package dev.iagent.cell;

import static dev.iagent.agent.ScriptedModel.calls;
import static dev.iagent.agent.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.cell.evals.Comparison;
import dev.iagent.util.Json;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ForkSamplingTest extends NotebookFixture {
  private static final String CHECK = " --check 'contains 391'";

  private Notebook notebook;

  /** The original goes wrong at step 2. A fork is right unless it has seen that. */
  @BeforeEach
  void runTask() {
    notebook = start("a.ipynb");
    notebook.ok("%record " + home.resolve("r.jsonl"));
    model.will(
        calls("calculator", "{'expression': '1+1'}"),
        calls("write_file", "{'content': 'x', 'path': '<b>wrong.txt'}"),
        says("It is **390**."));
    notebook.ok("Work.");
    model.otherwise(sent -> says(sent.size() > 3 ? "390" : "391"));
  }

  private JsonNode rows() {
    model.will(says("OK"));
    notebook.ok("%agent --fresh {{rows}}");
    return Json.parseOrMissing(lastSent().get(0));
  }

  @Test
  void itChartsTheRateByStepAndNamesTheStepThatDecided() {
    Ran ran = notebook.ok("%fork all --into rows" + CHECK);

    assertThat(ran.outputs().get(0).text()).contains("15 runs: 5 from each of 3 steps");
    assertThat(ran.text().replaceAll(" +", " "))
        .contains(
            "Step 2 decided",
            "1 ██████████ 5/5 57% to 100% calculator 1+1",
            "2 ██████████ 5/5 57% to 100% [decided] write_file <b>wrong.txt",
            "3 ░░░░░░░░░░ 0/5 0% to 43% “It is 390.”",
            "End ✕ failed: contains 391");
    assertThat(ran.html()).contains("3#5").doesNotContain("<b>wrong", "<details open");
    assertThat(model.sent()).hasSize(3 + 15);
    assertThat(
            rows().valueStream().map(row -> row.path("step") + " " + row.path("passed")).distinct())
        .containsExactly("1 true", "2 true", "3 false");
  }

  @Test
  void theOriginalIsJudgedWithTheFilesThatItLeft() {
    notebook.ok("!rm *wrong.txt");

    assertThat(notebook.ok("%fork all --runs 1 --check 'file <b>wrong.txt'").text())
        .containsPattern("End +✓ passed")
        .contains("cannot tell", "step 2");
  }

  @Test
  void aChangeThatMendsEveryForkBlamesNoStep() {
    model.otherwise(sent -> says("391"));

    assertThat(notebook.ok("%fork all" + CHECK).text()).contains("Step 3 decided");
    assertThat(notebook.ok("%fork all --hint Look." + CHECK).text())
        .contains("Every fork passed.")
        .doesNotContain("decided");
    assertThat(notebook.ok("%fork 2 --result No. --runs 6" + CHECK).text())
        .contains("6/6")
        .doesNotContain("decided");
  }

  @Test
  void anOriginalThatBrokeIsNoFailureOfItsLastStep() {
    model.otherwise(sent -> null);
    notebook.error("%agent --fresh Again.");
    model.otherwise(sent -> says("391"));

    assertThat(notebook.ok("%fork all" + CHECK).text())
        .contains("no reply", "! error", "Every fork passed.")
        .doesNotContain("decided");
  }

  @Test
  void whatCannotRunIsRefusedBeforeAnythingIsPaidFor() {
    notebook.ok("%set rows=kept");

    assertThat(notebook.error("%fork all --into rows")).contains("needs a check");
    assertThat(notebook.error("%fork 2 --runs 3")).contains("needs a check");
    assertThat(notebook.error("%fork all --runs 334" + CHECK)).contains("1,002 runs", "1,000");
    assertThat(notebook.error("%fork all --model human" + CHECK)).contains("nobody can be asked");
    assertThat(notebook.error("%fork all --check 'called calculater'")).contains("calculator");
    assertThat(notebook.error("%fork all --into rows --check 'python 1 +'"))
        .contains("not a Python");
    assertThat(model.sent()).hasSize(3);
    assertThat(notebook.ok("%set").text()).contains("kept");
  }

  @Test
  void anErrorIsNotCounted() {
    model.otherwise(sent -> sent.size() > 3 ? null : says("391"));

    assertThat(notebook.ok("%fork all --runs 2" + CHECK).text())
        .contains("4 passed, 0 failed", "not counted: 2", "401")
        .doesNotContain("decided");
    assertThat(notebook.error("%fork 3 --runs 2" + CHECK)).contains("401");
  }

  @Test
  void maxCostHoldsForTheWholeSampleAndWhatItStopsIsNoFailure() {
    assertThat(
            notebook.ok("%config max_cost=1\n%fork all --runs 1" + CHECK).count("price is unknown"))
        .isOne();
    // A request costs $0.000045, and each fork makes two.
    model.otherwise(
        sent -> sent.contains("42") ? says("391") : calls("calculator", "{'expression': '6*7'}"));
    notebook.ok("%config model=gpt-4o max_cost=0.001");
    int asked = model.sent().size();

    assertThat(notebook.ok("%fork all --runs 100 --into rows" + CHECK).text())
        .contains("of 300 runs done", " 0 failed", "max_cost is $0.001", "not counted");
    assertThat(model.sent().size() - asked).isBetween(23, 23 + Comparison.MAX_AT_ONCE);
    assertThat(rows()).isNotEmpty().allMatch(row -> row.path("passed").asBoolean());
    assertThat(notebook.error("%config max_cost=0.00001\n%fork all" + CHECK)).contains("together");
  }

  @Test
  void anInterruptKeepsWhatHasFinished() {
    model.otherwise(
        sent -> sent.size() > 3 ? calls("bash", "{'command': 'sleep 60'}") : says("391"));

    Ran ran = notebook.send("%fork all --runs 2 --into rows" + CHECK);
    ran.until(now -> now.text().contains("4 of 6 runs done")).interrupt().error();
    assertThat(ran.text()).contains("4 passed, 0 failed", "2/2").doesNotContain("decided");
    assertThat(rows()).hasSize(4);
  }

  @Test
  void eachSampleIsReplayedOnceAndOneThatWasNotRecordedIsAMiss() {
    var count = new AtomicInteger();
    model.otherwise(sent -> says(count.incrementAndGet() % 3 == 0 ? "391" : "390"));
    notebook.ok("%fork 2 --runs 3" + CHECK);

    try (var reader =
        new Notebook(folder, Map.of("HOME", home.toString(), "PATH", System.getenv("PATH")))) {
      String replay = "%workspace --temp\n%replay " + home.resolve("r.jsonl");
      reader.ok(replay + "\nWork.");
      assertThat(reader.ok("%fork all --runs 5" + CHECK, "sample").text())
          .contains("1 passed, 2 failed", "not counted: 12", "(replayed)");
      reader.ok(replay + " --strict\nWork.");
      assertThat(reader.ok("%fork 2 --runs 3" + CHECK).text()).contains("1/3");
      assertThat(reader.error("%fork 2 --runs 4" + CHECK)).contains("has no reply");
      assertThat(reader.error("%replay off\n%fork all" + CHECK)).contains("has no model");
    }
  }

  @Test
  void aCheckThatMaxCostStopsIsNoFailure() {
    model.otherwise(sent -> says("391"));
    notebook.ok("%config model=gpt-4o max_cost=0.0006");
    String check = " --check \"python __import__('iagent').agent('Right?') is not None\"";

    assertThat(notebook.ok("%fork 3 --runs 20" + check).text())
        .contains(" 0 failed", "not counted");
  }

  @Test
  void theOriginalsEndIsNotHeldAgainstTheForksOfAnotherModel() {
    model.otherwise(sent -> says("391"));

    assertThat(notebook.ok("%fork all" + CHECK).text()).contains("Step 3 decided");
    assertThat(notebook.ok("%config model=other\n%fork all" + CHECK).text())
        .doesNotContain("decided");
  }
}
