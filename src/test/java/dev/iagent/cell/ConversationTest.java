package dev.iagent.cell;

import static dev.iagent.agent.Served.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The conversation follows the notebook. */
class ConversationTest extends KernelFixture {
  @Test
  void twoTasksOfOneCellRewindTogether() {
    for (int i = 0; i < 2; i++) {
      agent.ok("%agent One\n%agent Two", "a");
      assertThat(model.sent("user")).containsExactly("One", "Two");
    }
  }

  @Test
  void aTaskTakesAlongDirectCallsAlsoWhenRunAgain() {
    agent.ok("!echo old-$((1+1)); seq 100000", "shell");
    agent.ok("Fix that", "task");
    List<String> first = model.sent("user");
    assertThat(first).singleElement().asString().contains("old-2").hasSizeLessThan(3000);

    agent.ok("!echo below", "below");
    agent.ok("Fix that", "task");
    assertThat(model.sent("user")).isEqualTo(first);

    agent.ok("!echo new-$((1+1))", "shell");
    agent.ok("Fix that", "task");
    agent.ok("Thanks");
    assertThat(model.sent("user"))
        .hasSize(2)
        .endsWith("Thanks")
        .first()
        .asString()
        .contains("new-2")
        .doesNotContain("old-2");
  }

  @Test
  void aFailedTaskDoesNotUseUpTheDirectCalls() {
    agent.ok("!echo kept");
    model.will(refusal(400, "{}"));
    agent.error("First");
    agent.ok("Second");
    assertThat(model.sent("user"))
        .singleElement()
        .asString()
        .contains("kept")
        .doesNotContain("First");
  }

  @Test
  void freshTasksAndNamedAgentsKeepApart() {
    agent.ok("Main one");
    agent.ok("%agent --fresh Alone");
    assertThat(model.sent("user")).containsExactly("Alone");
    agent.ok("%%agent --define poet\nRhyme.");
    agent.ok("%agent --as poet Verse one");
    agent.ok("%agent --as poet Verse two");
    assertThat(model.sent("user")).containsExactly("Verse one", "Verse two");
    agent.ok("Main two");
    assertThat(model.sent("user")).containsExactly("Main one", "Main two");
  }

  @Test
  void resetAndATemporaryWorkspaceStartAnew() {
    for (String startAnew : List.of("%reset", "%workspace --temp")) {
      agent.ok("%note stays\nBefore");
      agent.ok(startAnew + "\nAfter");
      assertThat(model.sent("user")).containsExactly("After");
    }
    assertThat(agent.ok("%workspace .\n%note").text()).contains("stays");
  }

  @Test
  void theLogIsVersionedJsonLines() {
    runCells("a", "a");
    var logs =
        home.resolve(".iagent/logs").toFile().listFiles((in, name) -> name.endsWith(".jsonl"));
    assertThat(logs).hasSize(1);
    List<JsonNode> lines = read(logs[0].toPath()).lines().map(Json::parseOrMissing).toList();
    assertThat(lines.get(0).path("format").asText()).isEqualTo("iagent-conversation");
    assertThat(lines.get(0).path("version").intValue()).isEqualTo(2);
    assertThat(lines.stream().skip(1).map(entry -> entry.path("type").asText()))
        .containsExactly("turn", "message", "message", "set_aside", "turn", "message", "message");
  }

  @Test
  void aLogThatCannotBeWrittenIsReportedAndTheRunGoesOn() {
    write(home.resolve(".iagent/logs"), "in the way");
    assertThat(agent.ok("Go").text()).contains("Could not write the log");
  }

  @Test
  void aRerunThatGetsNoReplyRewindsNothing() {
    runCells("a", "b");
    model.will(refusal(401, "{}"));
    agent.error("Task a", "a");
    runCells("c");
    assertThat(model.sent("user")).containsExactly("Task a", "Task b", "Task c");
  }

  @Test
  void aCellThatNoLongerHasATaskLosesItsTurn() {
    runCells("a", "b");
    agent.ok("%set x 1", "a");
    runCells("c");
    assertThat(model.sent("user")).containsExactly("Task b", "Task c");
  }

  private void runCells(String... ids) {
    List.of(ids).forEach(id -> agent.ok("Task " + id, id));
  }
}
