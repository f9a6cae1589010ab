package dev.iagent.tool.shell;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.ArgumentCheck;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.DeclaredTool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.process.Commands;
import dev.iagent.workspace.process.Commands.Ending;
import dev.iagent.workspace.process.Confinement.Role;
import dev.iagent.workspace.process.Job;
import dev.iagent.workspace.process.Jobs;
import java.time.Duration;

/** Runs a shell command, to its end or in the background. */
public final class BashTool extends DeclaredTool {
  // Longer than any kernel lives, and still a count of nanoseconds that fits a long.
  private static final Duration NO_TIMEOUT = Duration.ofDays(10_000);

  private final Commands commands;
  private final Jobs jobs;

  public BashTool(Commands commands, Jobs jobs) {
    super(
        ToolSpec.named("bash", "Run a bash command in the workspace. Each call is a new shell.")
            .required("command", "The command")
            .optional(
                "timeout",
                ToolSpec.Type.INTEGER,
                "Seconds; default 120, at most 600. In the background, no default and no limit")
            .optional(
                "run_in_background",
                ToolSpec.Type.BOOLEAN,
                "For servers and long jobs: return a bash_id at once")
            .language("bash"));
    this.commands = commands;
    this.jobs = jobs;
  }

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) {
    String command = arguments.path("command").asText();
    if (command.isBlank()) {
      throw new IagentException("The command is empty.", "Give one, such as ls.");
    }
    if (arguments.path("run_in_background").asBoolean()) {
      String id = jobs.start(command, roleOf(context), timeout(arguments, NO_TIMEOUT, NO_TIMEOUT));
      context.run().notice("What it writes between cells is not shown and cannot be undone.");
      return ToolResult.ok(
          Text.verbatim("bash_id " + id),
          "Started in the background with bash_id " + id + ". Use bash_output and bash_kill.");
    }
    Duration timeout = timeout(arguments, Commands.DEFAULT_TIMEOUT, Commands.MAX_TIMEOUT);
    Commands.Finished run =
        commands.run(command, roleOf(context), timeout, context::print, context.cancellation());
    String output = run.output();
    Text status = status(run.ending());
    if (run.ending() instanceof Ending.Exited exited) {
      return exited.code() == 0
          ? ToolResult.ok(status, output.isEmpty() ? "[exit 0, no output]" : output)
          : ToolResult.failed(status, withNote(output, status.english()));
    }
    String late = "timed out after " + timeout.toSeconds() + " s and was stopped";
    return run.ending() instanceof Ending.TimedOut
        ? ToolResult.failed(status, withNote(output, late))
        : ToolResult.failed(Text.of("cancelled"), withNote(output, "cancelled by the user"));
  }

  public static Role roleOf(CallContext context) {
    return context.origin() == CallContext.Origin.USER ? Role.USER : Role.MODEL;
  }

  // Models often mean milliseconds, so too long a timeout is shortened and not refused.
  private static Duration timeout(JsonNode arguments, Duration usual, Duration longest) {
    long asked = ArgumentCheck.positive(arguments, "timeout", usual.toSeconds());
    return Duration.ofSeconds(Math.min(asked, longest.toSeconds()));
  }

  /**
   * A background command's new output and status. Reading them is a success, even if the command
   * failed.
   */
  static ToolResult result(Job.News news) {
    Text status = news.ending().map(BashTool::status).orElse(Text.of("running"));
    String lost =
        news.dropped() == 0
            ? ""
            : "[… " + Texts.count(news.dropped(), "earlier character") + " dropped …]\n";
    String note = status + (news.output().isEmpty() ? ", no new output" : "");
    return ToolResult.ok(status, lost + withNote(news.output(), note));
  }

  private static Text status(Ending ending) {
    if (ending instanceof Ending.Exited exited) {
      return Text.of("exit {0}", exited.code());
    }
    return Text.of(ending instanceof Ending.TimedOut ? "timed out" : "killed");
  }

  private static String withNote(String output, String note) {
    String gap = output.isEmpty() || output.endsWith("\n") ? "" : "\n";
    return output + gap + "[" + note + "]";
  }
}
