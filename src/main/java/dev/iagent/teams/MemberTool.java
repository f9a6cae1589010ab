package dev.iagent.teams;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.core.CallContext;
import dev.iagent.core.IagentException;
import dev.iagent.core.RunContext;
import dev.iagent.core.Tool;
import dev.iagent.core.ToolResult;
import dev.iagent.core.ToolSpec;
import java.util.function.BiFunction;

/**
 * A named agent as a tool: a call is a task for it, and the result is its answer.
 *
 * @param work runs a task as that agent
 */
public record MemberTool(Member member, BiFunction<String, RunContext, String> work)
    implements Tool {

  @Override
  public ToolSpec spec() {
    // Providers take only ASCII in a tool's name, and an agent's may be Chinese.
    String name =
        member.name().matches("[\\w-]+")
            ? member.name()
            : "agent_" + Integer.toHexString(member.name().hashCode());
    return ToolSpec.named(name, "Give a task to the agent " + member.name() + ". " + member.gist())
        .required("task", ToolSpec.Type.STRING, "The task, with all that it needs to know")
        .build();
  }

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) {
    String task = arguments.path("task").asText().strip();
    if (task.isEmpty()) {
      throw new IagentException("The task is empty.", "Say what " + member.name() + " should do.");
    }
    return ToolResult.ok("answered", work.apply(task, context.run()));
  }
}
