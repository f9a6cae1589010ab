package dev.iagent.agent;

import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.function.BiFunction;

/** A named agent, as other agents know it. */
public record Member(String name, String instructions) {
  /** Providers take only ASCII in a tool's name, and an agent's may be Chinese. */
  public static String toolName(String agent) {
    return agent.matches("[\\w-]+") ? agent : "agent_" + Integer.toHexString(agent.hashCode());
  }

  /**
   * The agent as a tool: a call is a task, which {@code work} runs, and the result is its answer.
   */
  public Tool asTool(BiFunction<String, RunContext, String> work) {
    ToolSpec spec =
        ToolSpec.named(toolName(name), "Give a task to the agent " + name + ". " + gist())
            .required("task", "The task, with all that it needs to know")
            .risk(ToolSpec.Risk.HARMLESS)
            .build();
    return Tool.of(
        spec,
        (arguments, context) -> {
          String task = arguments.path("task").asText().strip();
          if (task.isEmpty()) {
            throw new IagentException("The task is empty.", "Say what {0} should do.", name);
          }
          return ToolResult.ok(Text.of("answered"), work.apply(task, context.run()));
        });
  }

  /** The start of its instructions, which is all that says what it is good for. */
  String gist() {
    return Texts.cutEnd(instructions.replaceAll("\\s+", " "), 300);
  }
}
