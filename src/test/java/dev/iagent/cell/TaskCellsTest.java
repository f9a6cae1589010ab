package dev.iagent.cell;

import static dev.iagent.agent.FakeServer.KEY;
import static dev.iagent.agent.Served.bash;
import static dev.iagent.agent.Served.call;
import static dev.iagent.agent.Served.object;
import static dev.iagent.agent.Served.rawCall;
import static dev.iagent.agent.Served.refusal;
import static dev.iagent.agent.Served.text;
import static dev.iagent.agent.Served.together;
import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.Served;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks, from the cell to the request and back to the output. */
class TaskCellsTest extends KernelFixture {
  private static final Served TIME = call("get_current_time");

  @Test
  void changesMadeByTheShellAreShown() {
    write("old.txt", "one\ntwo\n");
    write("gone.txt", "bye\n");
    model.will(bash("echo three >> old.txt; seq 41 42 > new.txt; rm gone.txt"));
    assertThat(agent.ok("Change things.").fromTheEnd(2).text())
        .contains("old.txt", "three", "new.txt", "42", "gone.txt", "deleted");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Explain: if (ok) { run(); } and {\"a\": 1}",
        "![plot](a.png) is for me@example.org, costs $5 \\n {{unset}}",
        "% of what?"
      })
  void aTaskIsSentAsTyped(String cell) {
    assertThat(prompt(cell)).isEqualTo(cell);
  }

  @Test
  void soIsATaskAfterAMagic() {
    assertThat(prompt("%agent what's in this folder?")).isEqualTo("what's in this folder?");
    assertThat(prompt("%%agent\nFirst\n%note hi")).isEqualTo("First\n%note hi");
    assertThat(prompt("％agent　--max-steps　3　你好\r\n世界")).isEqualTo("你好\n世界");
    assertThat(prompt("%set who Ada\nGreet {{who}}")).isEqualTo("Greet Ada");
    agent.ok("# Parameters\nwho='it'\"'\"'s me'\n");
    assertThat(prompt("{{who}}")).isEqualTo("it's me");
  }

  static Stream<Arguments> slips() {
    return Stream.of(
        Arguments.of("%agent", "Usage: %agent"),
        Arguments.of("%nte x\nDo it", "%note"),
        Arguments.of("%agent --max-step 3 Go", "--max-steps"),
        Arguments.of("%agent -max-step 3 Go", "--max-steps"),
        Arguments.of("%agent --fresh\n--tools none\nGo", "line of its own"),
        Arguments.of("%agent --tools bash, Go on", "no tool named Go"),
        Arguments.of("%agent --max-steps many Go", "whole number"),
        Arguments.of("%agent --as nobody Go", "--define nobody"),
        Arguments.of("%agent --tools read_fiel Go", "read_file"),
        Arguments.of("%tool read_fiel\nGo", "read_file"),
        Arguments.of("%tool read_file", "path"),
        Arguments.of("%tool bash command=ls timeout=soon", "timeout"),
        Arguments.of("%tool write_file path=a content=\"two\nlines\"", "never closed"),
        Arguments.of("%workspace --from x\nGo", "--temp"),
        Arguments.of("%config max_step=3\nGo", "max_steps"));
  }

  @ParameterizedTest
  @MethodSource("slips")
  void aSlipIsAnErrorAndNeverARequest(String cell, String hint) {
    assertThat(agent.error(cell)).contains(hint);
    assertThat(model.requests()).isEmpty();
  }

  @Test
  void badCallsGoBackToTheModel() {
    model.will(
        together(
            call("read_fiel"),
            rawCall("bash", "{not json"),
            call("read_file", "path", "../x"),
            call("calculator", "expression", "25*4+15")),
        text("115"));
    agent.ok("Try.");
    assertThat(model.sent("tool"))
        .satisfiesExactly(
            unknown -> assertThat(unknown).contains("Did you mean read_file?"),
            malformed -> assertThat(malformed).contains("not valid JSON"),
            escape -> assertThat(escape).contains("outside"),
            good -> assertThat(good).contains("115"));
  }

  @Test
  void aCallCutByTheTokenLimitIsNotRun() {
    model.will(call("write_file", "path", "half.txt", "content", "a").atTheTokenLimit());
    agent.ok("Write.");
    assertThat(model.sent("tool").get(0)).contains("token limit");
    assertThat(file("half.txt")).doesNotExist();
  }

  @Test
  void theStepLimitIsAnErrorAndTheAgentCanContinue() {
    model.will(TIME, TIME);
    assertThat(agent.error("%agent --max-steps 2 Loop.")).contains("limit of 2 steps");
    assertThat(model.requests()).hasSize(2);
    agent.ok("Continue.");
    assertThat(model.sent("tool")).hasSize(2);
  }

  @Test
  void anInterruptStopsAModelCall() {
    model.will(text("Thinking hard").held(hold, ""));
    Ran ran = agent.send("First.").until(shown -> shown.text().contains("Thinking hard"));
    assertThat(ran.interrupt().error()).contains("interrupted");
    agent.ok("Second.");
    assertThat(model.sent("user")).containsExactly("Second.");
  }

  @Test
  void errorsOfTheApiLeaveAValidConversation() {
    model.will(refusal(401, object("error", object("message", "Bad key " + KEY)).toString()));
    Ran refused = agent.attempt("One.", null, null);
    assertThat(refused.error() + refused.text() + refused.html()).doesNotContain(KEY);
    assertThat(model.requests()).hasSize(1);

    model.will(TIME, text("It is").cutOff());
    agent.error("Two.");

    model.will(refusal(429, "{}", "Retry-After", "0"));
    assertThat(agent.ok("Three.").text()).contains("429");
    assertThat(model.sent("user")).containsExactly("Two.", "Three.");
  }

  @Test
  void toolsCanBeLimited() {
    agent.ok("%agent --tools calculator,bash Go");
    assertThat(model.toolsOffered()).containsExactly("calculator", "bash");
    agent.ok("%agent --tools none Go");
    assertThat(model.toolsOffered()).isEmpty();
    model.will(call("write_file", "path", "a", "content", ""));
    agent.ok("%agent --tools read-only Go");
    assertThat(model.toolsOffered())
        .contains("read_file")
        .doesNotContain("bash", "write_file", "edit_file", "record_note");
    assertThat(file("a")).doesNotExist();
  }

  @Test
  void theSystemPromptHasTheUsersInstructions() {
    write("iagent.yaml", "system_prompt_path: prompt.md\n");
    write("prompt.md", "Be terse.");
    write("AGENTS.md", "\ufeff用中文。\r\n");
    agent.ok("%%agent --define poet --model other\nRhyme.");
    agent.ok("%agent --as poet Go");
    assertThat(model.sent("system").get(0)).endsWith("Be terse.\n\n用中文。\n\nRhyme.");
    assertThat(model.request(-1).path("model").asText()).isEqualTo("other");
  }

  @Test
  void withNoModelTheErrorShowsTheWaysToGetOne() {
    assertThat(keyless().error("Hello")).contains("%model", ".env", "base_url", "%replay");
  }

  private String prompt(String cell) {
    agent.ok(cell);
    return model.lastSent("user");
  }
}
