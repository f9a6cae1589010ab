package dev.iagent.cell;

import static dev.iagent.agent.Served.bash;
import static dev.iagent.agent.Served.call;
import static dev.iagent.agent.Served.refusal;
import static dev.iagent.agent.Served.text;
import static dev.iagent.agent.Served.together;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Served;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files and notes follow the conversation. */
class RewindTest extends KernelFixture {
  @Test
  void aCommandAboveTheTaskFindsTheFilesRewound() {
    agent.ok("%workspace --temp\n!echo broken > log");
    for (int i = 0; i < 2; i++) {
      model.will(call("write_file", "path", "log", "content", "fixed"), text("Done."));
      agent.ok("!cat log\nFix that", "a");
      assertThat(model.sent("user").get(0)).contains("broken");
    }
  }

  @Test
  void aRerunThatFailsBeforeAReplyPutsEverythingBack() {
    agent.ok("%workspace --temp");
    work("one", "two");
    model.willRepeat(2, refusal(401, "{}"));
    for (String code : List.of("one", "%agent --if true one", "!true\n%agent --schema {bad} one")) {
      agent.error(code, "one");
      assertThat(agent.ok("%history").text()).doesNotContain("Set aside");
    }
    assertFilesAndNotes("one", "two");
    agent.ok("two", "two");
    assertFilesAndNotes("one");
  }

  @Test
  void freshTasksRepeatExactlyToo() {
    agent.ok("%workspace --temp");
    for (int i = 0; i < 2; i++) {
      willWork("one");
      agent.ok("%agent --fresh One", "a");
    }
    assertFilesAndNotes("one");
    agent.error("%reset\n%check contains Done");
  }

  @Test
  void noOtherWorkspaceIsReverted() {
    work("one", "one");
    assertThat(read("log")).isEqualTo("one\none\n");
  }

  @Test
  void saveLoadAndBadFiles() throws IOException {
    model.will(call("calculator", "expression", "6*7"), text("42"));
    agent.ok("第一");
    agent.ok("%history --save chat.jsonl\nSecond");
    JsonNode before = model.request(-1);
    agent.ok("%reset\nOther\n");
    agent.ok("%history --load chat.jsonl\nSecond");
    assertThat(model.request(-1)).isEqualTo(before);

    write("new.jsonl", "{\"format\":\"iagent-conversation\",\"version\":99}");
    Files.copy(Path.of("LICENSE"), file("LICENSE"));
    assertThat(agent.error("%history --load missing.jsonl")).contains("no such file");
    assertThat(agent.error("%history --load new.jsonl")).contains("version 99");
    assertThat(agent.error("%history --load LICENSE")).contains("not an iagent conversation");
    assertThat(agent.error("%history --save LICENSE")).contains("not a saved conversation");
    assertThat(agent.error("%history --resume")).contains("No earlier conversation");
    agent.ok("Third");
    assertThat(model.sent("user")).containsExactly("第一", "Second", "Third");
  }

  @Test
  void theUsersOwnNotesStay() {
    agent.ok("%workspace --temp\n%note mine");
    for (int i = 0; i < 3; i++) {
      model.will(together(note("one"), note("two"), note("mine")), text("Done."));
      agent.ok("Remember", "a");
      if (i == 1) {
        agent.ok("%note two");
      }
    }
    agent.ok("Forget", "a");
    assertThat(notes()).containsExactly("two", "mine");
  }

  @ParameterizedTest
  @ValueSource(strings = {"two", "%agnt two", "%agent --if false two"})
  void aCellThatRanNoTaskAtFirstKeepsItsPlace(String failing) {
    agent.ok("%workspace --temp");
    if (failing.equals("two")) {
      model.will(refusal(400, "{}"));
    }
    agent.attempt(failing, "two", null).ended();
    work("three", "two", "three", "three");
    assertFilesAndNotes("two", "three");
    assertThat(model.sent("user")).containsExactly("two", "three");
  }

  @Test
  void userAndModelAreToldThatVariablesAreNotRewound() {
    model.willRepeat(3, call("python", "code", "n = 1"), text("Done."));
    agent.ok("Count", "a");
    agent.ok("Count", "a");
    assertThat(agent.ok("Count", "a").text()).contains("are not rewound");
    assertThat(model.sent("user").get(0)).containsOnlyOnce("were not rewound");
  }

  @Test
  void namingTheSameWorkspaceAgainChangesNothing() {
    agent.ok("%workspace proj\n!touch a\n%python n = 4321");
    assertThat(agent.ok("%workspace ./proj\n%undo\n%python n").text()).contains("4321");
    assertThat(file("proj/a")).doesNotExist();
  }

  @Test
  void aRewindTakesTheWorkOfACellThatLostItsTask() {
    agent.ok("%workspace --temp");
    work("one", "two", "three");
    agent.ok("# gone", "two");
    work("three");
    assertFilesAndNotes("one", "three");
  }

  @Test
  void aFreshTaskThatRunsAgainWarnsOfVariables() {
    model.willRepeat(2, call("python", "code", "n = 1"), text("Done."));
    assertThat(agent.ok("%agent --fresh Count", "a").text()).doesNotContain("not rewound");
    assertThat(agent.ok("%agent --fresh Count", "a").text()).contains("not rewound");
  }

  @Test
  void anAgentCannotTakeTheNameOfAGroupOfTools() {
    assertThat(agent.ok("%%agent --define none\nBe brief.").text()).contains("group of tools");
    agent.ok("%agent --tools none Hello");
    assertThat(model.toolsOffered()).isEmpty();
    assertThat(agent.error("%tool none")).contains("--as none");
  }

  private static Served note(String word) {
    return call("record_note", "content", word);
  }

  private void willWork(String word) {
    model.will(together(bash("echo " + word + " >> log"), note(word)), text("Done."));
  }

  /** Each word is a cell's id and its task, and goes into a file and a note. */
  private void work(String... words) {
    for (String word : words) {
      willWork(word);
      agent.ok(word, word);
    }
  }

  private void assertFilesAndNotes(String... words) {
    String shown = agent.ok("!echo is: $(cat log *.txt 2>&-)").text();
    assertThat(shown.substring(shown.lastIndexOf("is: ") + 4).strip().split("\\s+"))
        .containsExactly(words);
    assertThat(notes()).containsExactly(words);
  }

  private Stream<String> notes() {
    String shown = agent.ok("%note").text();
    return Stream.of("one", "two", "three", "mine")
        .filter(word -> shown.contains(" " + word + " "));
  }
}
