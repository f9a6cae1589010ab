package dev.iagent.cell;

import static dev.iagent.agent.FakeServer.KEY;
import static dev.iagent.agent.FakeServer.endsWithAResult;
import static dev.iagent.agent.FakeServer.systemPrompt;
import static dev.iagent.agent.Served.bash;
import static dev.iagent.agent.Served.call;
import static dev.iagent.agent.Served.refusal;
import static dev.iagent.agent.Served.text;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** %check and %%compare. */
class CheckAndCompareTest extends KernelFixture {
  @Test
  void eachKindOfCheckPassesAndFails() {
    for (String check : List.of("contains x", "called bash", "max-steps 3")) {
      assertThat(agent.error("%check " + check)).contains("Nothing has run yet");
    }
    model.will(
        call("write_file", "path", "my notes.txt", "content", "a  b\n"),
        text("It is <b>\n  DONE 好."));
    agent.ok("Write it.");

    for (String check :
        List.of(
            "contains <b> done",
            "contains \"done 好\"",
            "called write_file",
            "file my notes.txt",
            "file 'my notes.txt'",
            "shell grep --quiet 'a  b' \"my notes.txt\" ",
            "shell \"test -f 'my notes.txt'\" ",
            "shell \"test\" -d \".\" ",
            "max-steps 2")) {
      Ran ran = agent.ok("%check " + check);
      assertThat(ran.text()).contains("✓ Passed");
      assertThat(ran.html()).doesNotContain("<b> done");
    }
    assertThat(agent.error("%check contains failed")).contains("It is <b> DONE 好.");
    assertThat(agent.error("%check called bash")).contains("only write_file");
    assertThat(agent.error("%check file out/notes.txt")).contains("holds my notes.txt");
    assertThat(agent.error("%check shell echo $((6 * 7)); exit 3")).contains("42 [exit 3]");
    assertThat(agent.error("%check max-steps 1")).contains("took 2 steps");

    model.will(refusal(400, "{\"error\": {\"message\": \"No.\"}}"));
    agent.error("Again.");
    assertThat(model.lastSent("user")).doesNotContain("grep");
    assertThat(agent.error("%check max-steps 5")).contains("did not finish");
  }

  @Test
  void aSoftCheckFailsOnlyWhenGradingButMisuseAlwaysDoes() {
    Notebook notebook = keyless();
    assertThat(notebook.ok("%check --soft file a.txt\n%check --soft contains x").count("Not yet"))
        .isEqualTo(2);
    Map.of(
            "",
            "what to check",
            "contians x",
            "Did you mean contains?",
            "contains",
            "needs its TEXT",
            "contains \" \"",
            "needs its TEXT",
            "called a b",
            "one tool",
            "max-steps few",
            "whole number",
            "file ../a.txt",
            "outside the workspace",
            "file a.txt --soft",
            "Put it first")
        .forEach(
            (check, complaint) ->
                assertThat(notebook.error("%check --soft " + check)).contains(complaint));
    assertThat(notebook.error("%config grading=on\n%check --soft file a.txt"))
        .contains("no such file");
    notebook.ok("!touch a.txt\n%check --soft file a.txt");
  }

  @Test
  void runsAreConcurrentIsolatedAndReplayable() {
    write("log.txt", "start\n");
    agent.ok("Remember the walrus.");
    var begun = new AtomicInteger();
    model.otherwise(
        request -> {
          if (endsWithAResult(request)) {
            return text("Well, <script>done</script> " + KEY);
          }
          begun.incrementAndGet();
          Ran.waitUntil(() -> begun.get() >= 6);
          if (request.path("model").asText().equals("broken")) {
            return refusal(400, "{\"error\": {\"message\": \"No such model.\"}}");
          }
          return systemPrompt(request).contains("Be thorough.")
              ? bash("echo more >> log.txt")
              : text("Well, no.");
        });
    String define = "%%agent --define worker\nBe thorough.";
    String compare =
        "%%compare worker lazy broken --runs 2 --check \"contains well,\" "
            + "--check 'shell test \"$(wc -l < log.txt)\" -eq 2'\nAdd a line.";
    agent.ok(define);
    Ran ran = agent.ok("%record runs.jsonl\n" + compare);

    assertThat(row(ran, "Pass rate")).containsExactly("2/2 (100%)", "0/2 (0%)", "–");
    assertThat(row(ran, "· contains well,")).containsExactly("2/2", "2/2", "–");
    assertThat(row(ran, "Steps per run")).containsExactly("2.0", "1.0", "–");
    assertThat(row(ran, "Tokens per run")).containsExactly("220", "110", "–");
    for (String shown : List.of(ran.text(), ran.html())) {
      assertThat(shown)
          .contains("worker#2", "echo more", "No such model.", "Cost per run", "Time per run")
          .doesNotContain(KEY);
    }
    assertThat(ran.html()).doesNotContain("<script>");
    assertThat(read("log.txt")).isEqualTo("start\n");
    assertThat(model.requests().stream().skip(1))
        .noneMatch(request -> request.toString().contains("walrus"));
    agent.ok("%check contains OK.");
    model.will(text("Yes."));
    agent.ok("%record off\nStill there?");
    assertThat(model.sent("user")).containsExactly("Remember the walrus.", "Still there?");

    Notebook later = keyless();
    later.ok(define);
    Ran replayed = later.ok("%replay runs.jsonl --strict\n" + compare.replace(" broken", ""));
    assertThat(row(replayed, "Pass rate")).containsExactly("2/2 (100%)", "0/2 (0%)");
    assertThat(row(replayed, "Model")).containsExactly("fake (replayed)", "lazy (replayed)");
  }

  @Test
  void aSlipInAComparisonCostsNothing() {
    agent.ok("%%agent --define careful\nTake care.");
    assertThat(slip("careful carful")).contains("Did you mean careful?");
    assertThat(slip("careful careful")).contains("named twice");
    assertThat(slip("careful human")).contains("nobody can be asked");
    assertThat(slip("")).contains("needs names");
    assertThat(slip("careful --runs 0")).contains("whole number");
    assertThat(slip("careful fake --runs 51")).contains("102 runs");
    assertThat(slip("careful --check \"contians x\"")).contains("Did you mean contains?");
    assertThat(slip("careful --check contains x")).contains("in quotes");
    assertThat(slip("careful --check \"called bsah\"")).contains("Did you mean bash?");
    assertThat(slip("careful --check \"file " + home.resolve("a.txt") + "\""))
        .contains("outside the workspace");
    assertThat(slip("careful\n--check \"contains x\"")).contains("on a line of its own");
    assertThat(agent.error("%compare careful\nGo.")).contains("a task below");

    // At another address the preset would need no key, so its requests would come here by proxy.
    Notebook noKey = start(Map.of("HTTPS_PROXY", "http://" + model.host()));
    assertThat(noKey.error("%%compare nobody\nGo.")).contains("neither a named agent nor a model");
    assertThat(noKey.error("%%compare deepseek\nGo.")).contains("DEEPSEEK_API_KEY");
    assertThat(model.requests()).isEmpty();
  }

  @Test
  void aTraceThatIsTooLargeLosesItsLargestPart() {
    model.will(text("word ".repeat(40_000)));
    Ran ran = agent.ok("%%compare fake --runs 25\nGo.");
    assertThat(row(ran, "Pass rate")).containsExactly("25/25 (100%)");
    assertThat(ran.count("too large to show")).isEqualTo(1);
    assertThat(ran.count("✓ Done")).isEqualTo(25);
  }

  private String slip(String line) {
    return agent.error("%%compare " + line + "\nGo.");
  }

  /** The cells of one row of a comparison's table. */
  private static Stream<String> row(Ran ran, String label) {
    String line =
        ran.text().lines().filter(each -> each.startsWith(label)).findFirst().orElseThrow();
    return Stream.of(line.split("\\s{2,}")).skip(1);
  }
}
