package dev.iagent.tool.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.iagent.agent.ToolResult;
import dev.iagent.tool.FolderWithTools;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.workspace.Processes;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackgroundCommandsTest {
  @TempDir Path folder;
  private FolderWithTools tools;

  @BeforeEach
  void open() {
    tools = new FolderWithTools(folder);
  }

  @AfterEach
  void close() {
    tools.close();
  }

  @Test
  void eachLookGivesWhatIsNewAndAtLastTheExitCode() {
    String waiting = "until [ -e go ]; do sleep 0.02; done";
    assertThat(
            start("echo one; " + waiting + "; echo " + FolderWithTools.KEY + " >&2; exit 3")
                .summary()
                .english())
        .isEqualTo("bash_id 1");
    await().until(() -> look("").text().equals("one\n[running]"));
    assertThat(look("").text()).isEqualTo("[running, no new output]");
    tools.call("bash", "command", "touch go");
    assertThat(readToEnd("")).isEqualTo(Secrets.MASK + "\n");
    assertThat(look("")).isEqualTo(ToolResult.ok(Text.of("exit 3"), "[exit 3, no new output]"));
  }

  @Test
  void aFilterSeesWholeLinesAndABadOneLosesNothing() {
    start("printf 'skip\\nerr'; sleep 0.3; printf 'or 错\\nskip\\nlast error'");
    assertThat(look("(").text()).contains("not a valid regex");
    assertThat(readToEnd("error")).isEqualTo("error 错\nlast error\n");
  }

  @Test
  void onlyTheLatestUnreadOutputIsKept() {
    start("yes 😀 | head -n 600000; echo last; touch done");
    await().until(() -> Files.exists(folder.resolve("done")));
    assertThat(tools.call("bash_kill", "bash_id", "1").text())
        .containsPattern("^\\[… 533,33\\d earlier characters dropped …]")
        .contains("characters cut; all is in .iagent/output/", "😀\nlast\n")
        .hasSizeLessThan(17_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"wait", "exit"})
  void killingEndsAllThatItStarted(String last) {
    start("sleep 300 & echo $! >pid; echo ready; " + last);
    await().until(() -> look("").text().contains("ready"));
    assertThat(tools.call("bash_kill", "bash_id", "1").ok()).isTrue();
    Processes.awaitEnd(folder.resolve("pid"));
  }

  @Test
  void aTimeoutHoldsIfOneIsGiven() {
    tools.call("bash", "command", "sleep 300", "run_in_background", true, "timeout", 1);
    await().until(() -> look("").summary().english().equals("timed out"));
  }

  @Test
  void unknownIdsAndOneTooManyAreRefused() {
    assertThat(look("").text()).contains("No background command has the id 1");
    for (int id = 1; id <= 16; id++) {
      assertThat(start("sleep 300").summary().english()).isEqualTo("bash_id " + id);
    }
    assertThat(start("true").text()).contains("16 background commands", "bash_kill");
    assertThat(tools.call("bash_kill", "bash_id", "2").summary().english()).isEqualTo("killed");
    assertThat(start("true").summary().english()).isEqualTo("bash_id 17");
  }

  private ToolResult start(String command) {
    return tools.call("bash", "command", command, "run_in_background", true);
  }

  private ToolResult look(String filter) {
    return tools.call("bash_output", "bash_id", "1", "filter_str", filter);
  }

  private String readToEnd(String filter) {
    var output = new StringBuilder();
    await()
        .until(
            () -> {
              ToolResult result = look(filter);
              output.append(result.text(), 0, result.text().lastIndexOf('['));
              return !result.summary().english().equals("running");
            });
    return output.toString();
  }
}
