package dev.iagent.memory;

import dev.iagent.core.Texts;
import dev.iagent.core.ToolCall;
import dev.iagent.core.ToolResult;

/**
 * A {@code %tool} or {@code !} call, as the next task is told of it.
 *
 * @param report the call and its result, cut short
 */
record DirectCall(CellRun run, String report) {
  private static final int ARGUMENT_CHARACTERS = 400;
  private static final int RESULT_CHARACTERS = 2_000;

  static DirectCall of(CellRun run, ToolCall call, ToolResult result) {
    return new DirectCall(
        run,
        "[The user called %s %s; it %s]\n%s"
            .formatted(
                call.name(),
                Texts.cutEnd(call.arguments(), ARGUMENT_CHARACTERS),
                result.ok() ? "returned:" : "failed:",
                Texts.cutMiddle(result.text(), RESULT_CHARACTERS)));
  }
}
