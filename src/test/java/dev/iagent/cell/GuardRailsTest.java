package dev.iagent.cell;

import static dev.iagent.agent.Served.bash;
import static dev.iagent.agent.Served.call;
import static dev.iagent.agent.Served.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.Served;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Guard rails for any model, and what a model is told of its situation. */
class GuardRailsTest extends KernelFixture {
  private static final Served AS_TEXT =
      text(
          "<tool_call>{\"name\": \"calculator\", \"arguments\": {\"expression\": \"6*7\"}}</tool_call>");

  @Test
  void aCallAsTextRunsAndItsReplayShowsTheMending() {
    model.will(AS_TEXT, text("Done."));
    Ran live = agent.ok("%record r.jsonl\nMultiply.");
    assertThat(model.sent("tool")).containsExactly("42");
    assertThat(model.request(-1).toString()).doesNotContain("<tool_call>");
    for (Ran ran : List.of(live, keyless().ok("%replay r.jsonl\nMultiply."))) {
      assertThat(ran.text()).contains("[Guard rail] Mended a call", "▸ calculator");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"1+1", "1+1 2+2"})
  void aModelThatRepeatsItselfIsToldAndThenStopped(String sums) {
    Served[] circle =
        Stream.of(sums.split(" "))
            .map(sum -> call("calculator", "expression", sum))
            .toArray(Served[]::new);
    model.willRepeat(6, circle);
    assertThat(agent.error("Add.")).contains("6 times");
    assertThat(model.requests()).hasSize(6 * circle.length);
    assertThat(
            IntStream.range(0, 6 * circle.length)
                .filter(n -> model.lastSent("user", n).contains("repeated"))
                .findFirst())
        .hasValue(3 * circle.length);
    agent.ok("Go on.");
  }

  @Test
  void pollingAndChangingResultsAreNoLoop() {
    model.will(call("bash", "command", "sleep 60", "run_in_background", true));
    agent.ok("Start.");
    String job =
        Stream.of(model.sent("tool").get(0).split("[.\\s]+"))
            .filter(word -> word.endsWith("1"))
            .findFirst()
            .orElseThrow();
    model
        .willRepeat(8, call("bash_output", "bash_id", job))
        .willRepeat(8, bash("echo >> n; wc -l n"));
    assertThat(agent.ok("Wait.").text()).doesNotContain("Guard rail");
    assertThat(model.sent("tool").get(5)).contains("running");
  }

  @Test
  void oneSettingTurnsThemOff() {
    model.willRepeat(8, call("calculator", "expression", "1")).will(AS_TEXT, text(""));
    assertThat(agent.ok("%config guard_rails=off\nAdd.").text())
        .contains("<tool_call>")
        .doesNotContain("Guard rail");
    assertThat(agent.ok("Speak.").text()).contains("said nothing");
  }

  @Test
  void aLimitThatCannotHoldIsNamedAtTheFirstReply() {
    assertThat(agent.ok("%config max_cost=1\nHello").text()).contains("`max_cost` cannot stop it");
  }

  @Test
  void theModelIsToldWhatItCannotGuess() {
    List.of("data/销售.csv", ".env", "two\nlines").forEach(name -> write(name, ""));
    agent.ok("%config network=off\nLook.");
    String today = LocalDate.now(ZoneId.systemDefault()).toString();
    assertThat(model.sent("system"))
        .singleElement()
        .asString()
        .contains(today, "Linux", "network is off", "data/销售.csv", "\"two\\nlines\"")
        .doesNotContain(".env");
    agent.ok("%agent --tools calculator Add.");
    assertThat(model.lastSent("system")).doesNotContain("销售");
  }

  @Test
  void theStartOfTheRequestChangesOnlyForNews() {
    model.will(call("write_file", "path", "own.txt", "content", "x"));
    agent.ok("Write.");
    agent.ok("Go on.");
    assertThat(model.sent("system", 0))
        .isEqualTo(model.sent("system", 1))
        .isEqualTo(model.sent("system", 2));
    write("upload.csv", "");
    agent.ok("And now?");
    assertThat(model.lastSent("system")).contains("own.txt, upload.csv");
  }

  @Test
  void anAnswerUnderASchemaIsNeverRun() {
    model.will(text("{\"name\": \"bash\", \"arguments\": {\"command\": \"touch ran\"}}"));
    agent.ok("%agent --schema '{\"type\": \"object\"}' Propose a call.");
    assertThat(file("ran")).doesNotExist();
  }
}
