package dev.iagent.cell;

import static dev.iagent.agent.ScriptedModel.calls;
import static dev.iagent.agent.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a learner sees of questions, exercises, hooks and replay. */
class LearnersScreenTest extends NotebookFixture {
  @Test
  void anEditedSvgIsShownAsThePicture() {
    Notebook notebook = start("a");
    notebook.ok("%%tool write_file path=a.svg\n<svg><circle r='1'/></svg>");
    Ran edited = notebook.ok("%tool edit_file path=a.svg old_str=circle new_str=rect");
    assertThat(edited.text()).contains("[edited]", "image/svg+xml").doesNotContain("- <svg>");
  }

  @Test
  void anExerciseShowsItsHintAndNoCommand() {
    Notebook notebook = start("a");
    String check = "%check --soft --hint \"Write it.\" shell grep -q 27 total.txt";
    assertThat(notebook.ok(check).text()).isEqualTo("○ Not yet: Write it.");
    notebook.ok("!echo 27 > total.txt");
    assertThat(notebook.ok(check).text()).isEqualTo("✓ Passed");
  }

  @Test
  void aHookThatCrashesShowsItsTracebackOnlyToTheUser() {
    Notebook notebook = start("a");
    notebook.ok(
        "%%python\nfrom iagent import before_tool\n@before_tool\ndef guard(call):\n    return call.arguments['nothing']");
    model.will(calls("bash", "{'command': 'touch made'}"));
    assertThat(notebook.ok("Go.").text())
        .contains("hook failed", "Traceback", "line 4")
        .doesNotContain("refused");
    assertThat(lastSent().toString()).contains("KeyError").doesNotContain("Traceback");
    assertThat(folder.resolve("made")).doesNotExist();
  }

  @Test
  void anApprovedCallStandsBelowItsQuestionWhichOnlyTheClientShows() {
    Notebook notebook = start("a");
    model.will(
        calls(
            "calculator",
            "{'expression': '6*7'}",
            "bash",
            "{'command': 'rm -rf a'}",
            "bash",
            "{'command': 'rm -rf b'}"));
    Ran live = notebook.answering("%record r.jsonl\nTidy up.", "yes", "yes");
    assertThat(live.text())
        .doesNotContain("Allow", "waiting")
        .containsOnlyOnce("▸ calculator")
        .containsOnlyOnce("▸ bash  rm -rf a");
    assertThat(live.textWithQuestions())
        .containsSubsequence(
            "▸ calculator",
            "asks first",
            "Allow bash rm -rf a",
            "▸ bash  rm -rf a",
            "asks first",
            "Allow bash rm -rf b",
            "▸ bash  rm -rf b");

    assertThat(start("b").ok("%replay r.jsonl\nTidy up.").text())
        .containsSubsequence(
            "asks first",
            "Allow bash rm -rf a",
            "▸ bash  rm -rf a",
            "Allow bash rm -rf b",
            "▸ bash  rm -rf b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%agent --tools helper Go.",
        "%%team sequential other helper\nGo.",
        "%%python\nfrom iagent import agent\nagent('Go.');"
      })
  void aRunInsideAnotherGoesOnBelowItsQuestion(String cell) {
    String agents = "%agent --define other Help.\n";
    Notebook notebook = start("a");
    notebook.ok(agents);
    notebook.ok(agents.replace("other", "helper"));
    if (!cell.contains("python")) {
      model.will(cell.contains("team") ? says("First.") : calls("helper", "{'task': 'Tidy.'}"));
    }
    model.will(calls("calculator", "{'expression': '6*7'}"));
    model.will(calls("bash", "{'command': 'rm -rf a'}"));
    model.will(says("Tidied."));
    String[] inOrder = {"▸ calculator", "asks first", "Allow bash", "▸ bash  rm -rf a"};

    Ran live = notebook.answering("%record r.jsonl\n" + cell, "yes");
    Notebook later = start("b");
    later.ok(agents);
    later.ok(agents.replace("other", "helper"));
    Ran replayed = later.ok("%replay r.jsonl\n" + cell);

    for (Ran ran : List.of(live, replayed)) {
      assertThat(ran.textWithQuestions()).containsSubsequence(inOrder);
      for (String once : inOrder) {
        assertThat(ran.textWithQuestions()).containsOnlyOnce(once);
      }
    }
    assertThat(live.textWithQuestions().split("Allow bash", -1)[0]).doesNotContain("Tidied.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Add up.", "%%python\nfrom iagent import agent\nagent('Add up.');"})
  void whatAPersonRepliesAsTheModelStandsBelowTheQuestion(String cell) {
    Ran ran =
        start("a")
            .answering("%model human\n" + cell, "", "%tool calculator expression=6*7", "Much.");

    String[] parts = ran.textWithQuestions().split("You are the model", -1);
    assertThat(parts).hasSize(4);
    assertThat(parts[0]).contains("user: Add up.").doesNotContain("That was empty", "6*7");
    assertThat(parts[1]).contains("That was empty").doesNotContain("Step", "6*7");
    assertThat(parts[2]).containsSubsequence("▸ calculator", "Step 2").doesNotContain("Much.");
    assertThat(parts[3]).containsOnlyOnce("Much.").doesNotContain("Step", "▸ calculator");
  }

  @Test
  void whatIsDoneByHandUnderReplayShowsTheRealPathAndDate() {
    start("a").ok("%record r.jsonl\nHello.");
    Notebook notebook = start("b");
    assertThat(notebook.ok("%replay r.jsonl\nHello.").html()).contains("[the date]");
    assertThat(notebook.ok("!pwd").text()).contains(folder.toString());
    assertThat(notebook.answering("%model human\nWho are you?", "Me.").html())
        .contains("Today is")
        .doesNotContain("[the date]", "[workspace]");
  }
}
