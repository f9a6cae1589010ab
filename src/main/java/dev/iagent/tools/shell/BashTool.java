package dev.iagent.tools.shell;

import dev.iagent.tools.Arguments;
import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.core.CallContext;
import dev.iagent.core.IagentException;
import dev.iagent.core.Tool;
import dev.iagent.core.ToolResult;
import dev.iagent.core.ToolSpec;
import dev.iagent.workspace.process.Commands;
import dev.iagent.workspace.process.Commands.Ending;
import java.time.Duration;

/** Runs a shell command and reports its output and how it ended. */
final class BashTool implements Tool {
  private static final ToolSpec SPEC =
      ToolSpec.named("bash", "Run a bash command in the workspace. Each call is a new shell.")
          .required("command", ToolSpec.Type.STRING, "The command")
          .optional("timeout", ToolSpec.Type.INTEGER, "Seconds; default 120, at most 600")
          .build();

  private final Commands commands;

  BashTool(Commands commands) {
    this.commands = commands;
  }

  @Override
  public ToolSpec spec() {
    return SPEC;
  }

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) {
    String command = arguments.path("command").asText();
    if (command.isBlank()) {
      throw new IagentException("The command is empty.", "Give one, such as ls.");
    }
    // Models often mean milliseconds, so too long a timeout is shortened and not refused.
    long seconds =
        Math.min(
            Arguments.positive(arguments, "timeout", Commands.DEFAULT_TIMEOUT.toSeconds()),
            Commands.LONGEST_TIMEOUT.toSeconds());
    Commands.Outcome outcome =
        commands.run(
            command, Duration.ofSeconds(seconds), context.output(), context.cancellation());
    return describe(outcome, seconds);
  }

  private static ToolResult describe(Commands.Outcome outcome, long seconds) {
    String output = outcome.output();
    if (outcome.ending() instanceof Ending.Exited exited) {
      return exited.code() == 0
          ? ToolResult.ok("exit 0", output.isEmpty() ? "[exit 0, no output]" : output)
          : failed("exit " + exited.code(), output, "exit " + exited.code());
    }
    return outcome.ending() instanceof Ending.TimedOut
        ? failed("timed out", output, "timed out after " + seconds + " s and was stopped")
        : failed("cancelled", output, "cancelled by the user");
  }

  private static ToolResult failed(String summary, String output, String ending) {
    String gap = output.isEmpty() || output.endsWith("\n") ? "" : "\n";
    return ToolResult.failed(summary, output + gap + "[" + ending + "]");
  }
}
