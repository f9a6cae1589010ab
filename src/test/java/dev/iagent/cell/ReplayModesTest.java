package dev.iagent.cell;

import static dev.iagent.agent.ScriptedModel.calls;
import static dev.iagent.agent.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayModesTest extends NotebookFixture {
  @Test
  void strictLetsAResultChangeAndExactShowsIt() throws IOException {
    Files.writeString(folder.resolve("a.txt"), "one");
    model.will(calls("read_file", "{'path':'a.txt'}"), says("Read."));
    start("").run("%record r.jsonl\nRead it.");
    assertThat(start("").run("%replay r.jsonl --exact\nRead it.")).contains("Read.");

    Files.writeString(folder.resolve("a.txt"), "two");
    assertThat(start("").run("%replay r.jsonl --strict\nRead it.")).contains("Read.");
    assertThatThrownBy(() -> start("").run("%replay r.jsonl --exact\nRead it."))
        .hasMessageContainingAll("the result of read_file differs", "one", "two");
    assertThatThrownBy(
            () -> start("").run("%replay r.jsonl --exact\n%config temperature=1\nRead it."))
        .hasMessageContaining("its settings differ");
    assertThat(model.sent()).hasSize(2);
  }

  @Test
  void liveFromCountsRequestsAcrossTasks() {
    model.will(says("1."), calls("ls", "{}"), says("2."), says("3."));
    List.of("%record r.jsonl", "One", "Two", "Three").forEach(start("")::run);
    Notebook notebook = start("");
    notebook.run("%replay r.jsonl --live-from 3");

    assertThat(notebook.run("One") + notebook.run("Two") + notebook.run("Three"))
        .containsSubsequence("1.", "ls", "OK", "OK");
    assertThat(model.sent()).hasSize(4 + 2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2026-01-05T09:30:00.123+08:00|2027-11-15T19:31:07.5+08:00",
        "Monday, 2026-01-05 9:30|Friday, 2026-01-09 10:31",
        "2026年1月5日|2026年12月25日",
        "123e4567-e89b-12d3-a456-426614174000|00000000-aaaa-4bbb-8ccc-dddddddddddd"
      })
  void otherTimesAndIdsReplayMarked(String then, String now) {
    start("").run("%record r.jsonl\nIt is " + then + ". Add 2 and 3.");
    assertThat(start("").run("%replay r.jsonl --strict\nIt is " + now + ". Add 2 and 3."))
        .contains("OK", "differs");
    assertThatThrownBy(
            () -> start("").run("%replay r.jsonl --strict\nIt is " + now + ". Add 2 and 4."))
        .hasMessageContaining("the prompt differs");
  }

  @ParameterizedTest
  @CsvSource({"2.5 s,3.5 s", "5 ms,50 ms"})
  void anotherDurationInATaskIsAnotherQuestion(String then, String now) {
    start("").run("%record r.jsonl\nHow far does it fall in " + then + "?");
    assertThatThrownBy(
            () -> start("").run("%replay r.jsonl --strict\nHow far does it fall in " + now + "?"))
        .hasMessageContaining("the prompt differs");
  }

  @Test
  void aFailedCellKeepsItsPlaceWhenAnEarlierOneIsRunAgain() {
    Notebook notebook = start("");
    notebook.run("B", "b");
    assertThatThrownBy(() -> notebook.run("%agent --tools nothing A", "a"))
        .hasMessageContaining("nothing");
    notebook.run("B", "b");
    notebook.run("C", "c");
    notebook.run("A", "a");
    assertThat(lastSent()).containsExactly("B", "A");
  }
}
