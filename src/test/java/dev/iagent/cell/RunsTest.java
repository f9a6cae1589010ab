package dev.iagent.cell;

import static dev.iagent.agent.ScriptedModel.calls;
import static dev.iagent.agent.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.conversation.SavedConversation;
import dev.iagent.model.replay.Recorder;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RunsTest extends NotebookFixture {
  private static final String LOOP =
      "%%python\nfrom iagent import llm\nfor n in range(COUNT): llm(f'Question {n}')";
  private static final String HOSTILE =
      "<script>alert(1)</script><img src=http://example.invalid/a.png>";

  private Notebook notebook;

  @BeforeEach
  void startNotebook() {
    notebook = start("a.ipynb");
  }

  private static Message.Assistant adds(String sum) {
    return calls("calculator", "{'expression': '" + sum + "'}");
  }

  private void runTask() {
    model.will(adds("1+1"), adds("2+2"), says("Four."));
    notebook.ok("Add.");
  }

  private String text(String code) {
    return notebook.ok(code).text();
  }

  private Path journalOf(int run) {
    return Path.of(text("%runs --files").lines().toList().get(run).strip().split(" +", 2)[1]);
  }

  /** Where the bar of each row with these words begins, in plain text. */
  private static List<Integer> starts(String shown, String words) {
    return shown
        .lines()
        .filter(line -> line.contains(words) && line.matches(".*[█▒─].*"))
        .map(line -> line.replaceFirst("[█▒─].*", "").length())
        .toList();
  }

  @Test
  void theListSaysWhatEachRunWasAndHowItEnded() {
    assertThat(text("%runs")).contains("no run yet");
    runTask();
    notebook.ok("%fork 2 --hint Hurry");
    model.will(adds("1"));
    notebook.error("%agent --max-steps 1 Never");
    notebook.ok(LOOP.replace("COUNT", "2"));

    assertThat(text("%runs").lines().skip(1).map(line -> line.strip().replaceAll(" +", " ")))
        .satisfiesExactly(
            line -> assertThat(line).matches("1 Add. ✓ Four. scripted.* 3 \\d+"),
            line -> assertThat(line).startsWith("2 fork of run 1 from step 2 · your hint ✓ OK"),
            line -> assertThat(line).startsWith("3 Never ✕ The agent reached its limit"),
            line -> assertThat(line).startsWith("4 From code: Question 0 ✓ Done"));
  }

  @Test
  void aRunIsDrawnAgainUnderItsTimelineAndNamesItsJournal() {
    runTask();

    String shown = text("%runs show");

    assertThat(shown)
        .containsSubsequence(
            "Run 1  ✓ Four.",
            "Time",
            "Tokens in",
            "Step 1 request 1",
            "calculator 1+1",
            "Step 3",
            "In all",
            "Task\n  Add.",
            "Step 1/",
            "Answer",
            "✓ Done",
            "iagent show " + journalOf(1));
    assertThat(text("%runs show " + journalOf(1)))
        .containsSubsequence("✓ Four.", "Step 3 request 3", "Answer");
  }

  @Test
  void aRequestThatFailedHasItsTimeAndItsReason() {
    model.otherwise(sent -> null);
    notebook.error("Go.");

    assertThat(text("%runs show"))
        .containsSubsequence("Run 1  ✕", "401", "Time", "Step 1 ✕", "iagent show");
  }

  @Test
  void aForkAndItsJournalSayWhereItBegan() {
    runTask();
    notebook.ok("%fork 2 --result 5");

    for (Object named : List.of(2, journalOf(2))) {
      assertThat(text("%runs show " + named))
          .containsSubsequence(
              "Fork of run 1, after step 2", "Step 3", "Your result for call 1 of step 2: 5")
          .doesNotContain("Step 1");
    }
    assertThat(text("%runs diff " + journalOf(1) + " " + journalOf(2)))
        .containsSubsequence("part at step 3", "Your result for call 1", "Four.", "OK");
  }

  @Test
  void replayedRunsAreDrawnTheSameEachTimeWithWhatRanTogetherSideBySide() {
    model.will(
        calls(
            "calculator",
            "{'expression': '1+1'}",
            "calculator",
            "{'expression': '1+2'}",
            "bash",
            "{'command': 'pwd'}"),
        says("Done."),
        calls("bash", "{'command': 'pwd'}"));
    List<String> cells =
        List.of(
            "Add.",
            "%fork 1",
            "%agent --define bob You write.",
            "%agent --define ann You write.",
            "%%team parallel bob ann\nWrite");
    notebook.ok("%record r.jsonl");
    cells.forEach(notebook::ok);

    Set<String> drawings = new HashSet<>();
    for (int time = 0; time < 3; time++) {
      notebook = start("b.ipynb");
      notebook.ok("%replay r.jsonl --strict");
      String fork = cells.stream().map(notebook::ok).toList().get(1).html();
      drawings.add(
          fork
              + notebook.ok("%runs\n%runs show 1\n%runs show 2\n%runs diff").html()
              + text("%runs show 3").split("In all", 2)[0]);
    }

    assertThat(drawings).hasSize(1);
    String task = text("%runs show 1");
    List<Integer> sums = starts(task, "calculator");
    assertThat(sums).containsExactly(sums.get(0), sums.get(0));
    assertThat(starts(task, "bash").get(0)).isGreaterThan(sums.get(0));
    assertThat(starts(text("%runs show 3"), " Write"))
        .hasSize(2)
        .containsOnly(starts(task, "Step 1").get(0));
  }

  @Test
  void aHelpersStepsStandUnderItsCall() {
    notebook.ok("%agent --define ann --tools calculator You add.");
    model.will(calls("ann", "{'task': 'Sum up'}"), adds("1/0"), says("No."), says("None."));
    notebook.ok("%agent --tools ann Ask ann");

    assertThat(text("%runs show"))
        .containsSubsequence(
            "\nStep 1 request 1",
            "\n  ann Sum up",
            "\n    Step 1 request 2",
            "\n      calculator ✕ 1/0",
            "\nStep 2 request 4");
  }

  @Test
  void fiveHundredStepsAreAFewFolds() throws IOException {
    String reply =
        "{'type':'reply','turn':1,'calls':[{'name':'calculator','arguments':{'expression':'1'}}]}\n";
    Files.writeString(
        folder.resolve("long.jsonl"),
        ("{'format':'iagent-recording','version':3}\n{'type':'task','turn':1,'prompt':'Go'}\n"
                + reply.repeat(499)
                + "{'type':'reply','turn':1,'text':'End.'}\n")
            .replace('\'', '"'));

    Ran shown = notebook.ok("%runs show long.jsonl");

    assertThat(starts(shown.text(), "Step")).hasSize(20).isSorted();
    assertThat(shown.text()).containsSubsequence("Step 476 – Step 500", "Steps 476–499", "Answer");
  }

  @Test
  void aDiffStartsWhereAForkPartsAndMarksWhatWasPutIn() {
    runTask();
    model.will(adds("5+5"), says("Ten."));
    notebook.ok("%fork 2 --result 5");

    assertThat(text("%runs diff"))
        .containsSubsequence(
            "They part at step 2.",
            "fork of run 1 after step 2",
            "1 step in common",
            "Step 2",
            "= call: calculator 2+2",
            "result: 4",
            "your result: 5",
            "Step 3",
            "Four.",
            "5+5",
            "Step 4",
            "—",
            "Ten.",
            "End")
        .doesNotContain("1+1")
        .isEqualTo(text("%runs diff 2"))
        .isEqualTo(text("%runs diff 1 2"));

    notebook.ok("%fork 4 --run 2 --hint Check");
    assertThat(text("%runs diff"))
        .containsSubsequence("part at step 4.", "Ten.", "your hint: Check");
    assertThat(text("%runs diff 1 3"))
        .containsSubsequence("part at step 2.", "your result: 5", "your hint: Check");
  }

  @Test
  void aForkThatGoesTheSameWayInItsCopyDoesNotPart() {
    Message.Assistant where = calls("bash", "{'command': 'pwd'}");
    model.will(where, says("Here."), where, says("Here."));
    notebook.ok("Where?");
    notebook.ok("%fork 1");

    assertThat(text("%runs diff")).contains("They are the same in all 2 steps.");
  }

  @Test
  void aDifferenceDeepInALongTextShows() {
    String start = "x".repeat(5_000);
    model.will(adds("1"), says(start + " left"), adds("1"), says(start + " right"));
    notebook.ok("Say.");
    notebook.ok("Say.");

    assertThat(text("%runs diff 1 2")).containsSubsequence("part at step 2.", "x left", "x right");
  }

  @Test
  void theNumberOfARequestIsTheOneThatLiveFromTakes() {
    model.will(says("Before."), adds("1"), says("One."));
    notebook.ok("%agent --fresh Not recorded");
    notebook.ok("%record r.jsonl");
    notebook.ok("Task");
    String loop = LOOP.replace("COUNT", "14");
    assertThat(text(loop))
        .containsSubsequence("request 3 ·", "request 14 ·")
        .doesNotContain("request 2 ·");
    assertThat(notebook.ok("%runs show").html()).contains("request 16 · Question 13");

    notebook = start("b.ipynb");
    notebook.ok("%replay r.jsonl --live-from 5");
    notebook.ok("Task");

    assertThat(text(loop))
        .containsPattern("request 4 · \\S+ \\(replayed\\)")
        .containsPattern("request 5 · .*not in the recording");
  }

  @Test
  void aRecordingAndALogAreDrawnAndSayWhatTheyLack() throws IOException {
    notebook.ok("%record r.jsonl");
    runTask();
    notebook.ok("%record code.jsonl");
    notebook.ok(LOOP.replace("COUNT", "2"));

    assertThat(text("%runs show r.jsonl"))
        .containsSubsequence("keeps no times", "✓ Four.", "calculator 2+2", "Add.", "Answer");
    assertThat(text("%runs show code.jsonl")).containsSubsequence("request 1 OK", "request 2 OK");
    assertThat(text("%runs show " + logs().get(0)))
        .containsSubsequence("A log keeps no", "calculator 2+2", "Answer");
    assertThat(text("%runs diff 1 r.jsonl")).contains("the same in all 3 steps");
  }

  @Test
  void everySampleOfEachReleaseIsDrawn() throws IOException {
    try (Stream<Path> files = Files.walk(FORMATS)) {
      List<Path> samples =
          files
              .filter(file -> Recorder.isRecording(file) || SavedConversation.isOne(file))
              .toList();
      assertThat(samples)
          .hasSizeGreaterThan(3)
          .allSatisfy(
              file -> assertThat(text("%runs show " + file.toAbsolutePath())).contains("In all"));
    }
  }

  @Test
  void badInputSaysWhy() throws IOException {
    assertThat(notebook.error("%runs show")).contains("no run yet");
    runTask();
    String header = "{\"format\":\"iagent-journal\",\"version\":1}\n";
    Map<String, String> files =
        Map.of(
            "",
            "is empty",
            header,
            "holds no run",
            header.replace('1', '9'),
            "version 9",
            "a,b\n",
            "is not a journal");
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.writeString(folder.resolve("f"), file.getKey());
      assertThat(notebook.error("%runs show f")).contains(file.getValue());
    }
    Map.of(
            "show 7",
            "no run 7",
            "show 0",
            "no run 0",
            "show gone",
            "gone",
            "show .",
            "not a text file",
            "show 1 2",
            "did not expect '2'",
            "diff",
            "no fork",
            "diff 1",
            "no fork",
            "diff 1 9",
            "no run 9",
            "drop",
            "Usage")
        .forEach((words, why) -> assertThat(notebook.error("%runs " + words)).contains(why));
  }

  @Test
  void aJournalThatIsTornOrHasLostAPartIsDrawnOrSaysWhy() throws IOException {
    String whole = Files.readString(FORMATS.resolve("journal-1.jsonl"));
    Path file = folder.resolve("j.jsonl");
    Files.writeString(file, whole.substring(0, whole.indexOf("CallFinished")));
    assertThat(text("%runs show j.jsonl"))
        .containsSubsequence("cut short", "✕ The journal ends here.", "Time", "bash ✕")
        .doesNotContain(" h ");

    var random = new Random(25);
    for (int trial = 0; trial < 150; trial++) {
      List<JsonNode> lines = new ArrayList<>(whole.lines().map(Json::parseOrMissing).toList());
      int at = 1 + random.nextInt(lines.size() - 1);
      if (trial % 3 == 0) {
        lines.remove(at);
      } else {
        var line = (ObjectNode) lines.get(at);
        line.remove(line.propertyStream().toList().get(random.nextInt(line.size())).getKey());
      }
      Files.write(file, lines.stream().map(JsonNode::toString).toList());
      try {
        assertThat(notebook.run("%runs show j.jsonl\n%runs diff j.jsonl j.jsonl"))
            .contains("In all", "the same");
      } catch (IagentException e) {
        assertThat(e).hasMessageContaining("of j.jsonl is damaged");
      }
    }
  }

  @Test
  void whatAModelOrAToolWroteStaysTextAndKeysStayMasked() {
    String key = "sk-runs-0123456789abcdefghij";
    notebook.ok("%config api_key=" + key);
    model.will(calls(HOSTILE, "{'a': '" + HOSTILE + "'}"), says(HOSTILE + "x".repeat(125) + key));
    notebook.attempt("x".repeat(70) + key + HOSTILE, null, null);
    notebook.attempt("%fork 2 --hint '" + HOSTILE + "'", null, null);

    assertThat(notebook.ok("%runs\n%runs show 1\n%runs show 2\n%runs diff").html())
        .contains("&lt;script&gt;")
        .doesNotContain("<script", "<img", "sk-runs");
  }
}
