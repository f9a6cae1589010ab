package dev.iagent.tool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.ToolResult;
import dev.iagent.agent.Unwatched;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Text;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BashToolTest {
  @TempDir Path folder;

  @Test
  void saysHowTheCommandEnded() {
    try (var tools = new FolderWithTools(folder)) {
      assertThat(tools.call("bash", "command", "echo hi", "timeout", 120_000))
          .isEqualTo(ToolResult.ok(Text.of("exit 0"), "hi\n"));
      assertThat(tools.call("bash", "command", "echo out; echo err >&2; exit 3"))
          .isEqualTo(ToolResult.failed(Text.of("exit 3"), "out\nerr\n[exit 3]"));
      assertThat(tools.call("bash", "command", "sleep 30", "timeout", 1).summary().english())
          .isEqualTo("timed out");
      assertThat(tools.call("bash", "command", "true", "timeout", 0).text()).contains("1 or more");
    }
  }

  @Test
  void anInterruptKeepsTheOutputSoFar() {
    var stop = new Cancellation();
    try (var tools = new FolderWithTools(folder)) {
      var context = Unwatched.context(text -> stop.cancel(), stop);
      assertThat(tools.call(context, "bash", "command", "printf begun; sleep 30"))
          .isEqualTo(ToolResult.failed(Text.of("cancelled"), "begun\n[cancelled by the user]"));
    }
  }
}
