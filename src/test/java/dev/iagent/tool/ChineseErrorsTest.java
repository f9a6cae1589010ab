package dev.iagent.tool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.agent.Toolbox;
import dev.iagent.agent.Unwatched;
import dev.iagent.tool.approval.Approvals;
import dev.iagent.tool.calculator.CalculatorTool;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Language;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.workspace.Workspace;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChineseErrorsTest {
  @TempDir Path folder;

  private static ToolResult call(Tool tool, String arguments) {
    var call = new ToolCall("1", tool.spec().name(), arguments);
    return new Toolbox(List.of(tool))
        .runForModel(call, Unwatched.context(text -> {}, new Cancellation()).run());
  }

  @Test
  void theCalculatorsErrorIsEnglishForTheModelAndChineseForThePerson() {
    ToolResult result = call(new CalculatorTool(), "{\"expression\": \"(1 + 2\"}");

    assertThat(result.text()).startsWith("The expression ends where a closing bracket should be.");
    assertThat(Language.ZH.say(result.explanation()))
        .contains("右括号")
        .doesNotContainPattern("[a-z]");
  }

  @Test
  void soIsARefusalOfApproval() {
    var approvals =
        new Approvals(
            Workspace.at(folder), folder, () -> Approvals.Policy.RISKY, () -> false, new Secrets());
    ToolSpec spec = ToolSpec.named("drop", "").risk(ToolSpec.Risk.DESTRUCTIVE).build();
    Tool drop = Tool.of(spec, (arguments, context) -> ToolResult.ok(Text.NONE, ""));

    ToolResult refused = call(approvals.guard(drop, (call, reason) -> false), "{}");
    ToolResult unasked = call(approvals.guard(drop, null), "{}");

    assertThat(refused.text()).isEqualTo("The user refused this call.");
    assertThat(Language.ZH.say(refused.explanation())).isEqualTo("用户拒绝了这次调用。");
    assertThat(unasked.text()).startsWith("The call was not run. It can destroy data, so");
    assertThat(Language.ZH.say(unasked.explanation())).contains("它会毁坏数据");
  }
}
