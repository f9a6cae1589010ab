package dev.iagent.cell;

import static dev.iagent.agent.ScriptedModel.calls;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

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
        .containsOnlyOnce("▸ bash  rm -rf a")
        .containsSubsequence(
            "▸ calculator", "asks first", "▸ bash  rm -rf a", "asks first", "▸ bash  rm -rf b");
    // The client's line comes after the output that was open when it asked.
    assertThat(live.outputs())
        .filteredOn(output -> output.text().contains("asks first"))
        .hasSize(2)
        .satisfiesExactly(
            first -> assertThat(first.text()).doesNotContain("▸ bash"),
            second -> assertThat(second.text()).doesNotContain("▸ bash  rm -rf b"));

    assertThat(start("b").ok("%replay r.jsonl\nTidy up.").text())
        .containsSubsequence(
            "asks first",
            "Allow bash rm -rf a",
            "▸ bash  rm -rf a",
            "Allow bash rm -rf b",
            "▸ bash  rm -rf b");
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
