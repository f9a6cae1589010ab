package dev.iagent.session;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.conversation.History;
import dev.iagent.session.data.AnswerSchema;
import dev.iagent.util.IagentException;
import dev.iagent.util.Lists;
import dev.iagent.workspace.FullPaths;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something for an agent to do.
 *
 * @param fresh whether it neither reads nor joins the conversation
 * @param stepwise whether the user is asked before each call
 * @param until a command that must succeed for the task to be over
 * @param schema what the answer must be, as JSON
 */
public record Task(
    AgentDefinition agent,
    String prompt,
    int maxSteps,
    boolean fresh,
    boolean stepwise,
    @Nullable String until,
    @Nullable AnswerSchema schema,
    Handover handover) {

  /**
   * How a task came to its agent.
   *
   * @param title what to call its run in the trace
   * @param text what else the agent is told, such as its team-mates' answers; may be empty
   * @param helpers agents that it may call, besides those among its own tools
   * @param callers the agents that are waiting for it, outermost first
   */
  public record Handover(
      History.Giver giver, String title, String text, List<String> helpers, List<String> callers) {
    public static final Handover TYPED =
        new Handover(History.Giver.USER, "", "", List.of(), List.of());
  }

  public static Task of(AgentDefinition agent, String prompt, int maxSteps) {
    return new Task(
        agent, prompt, agent.maxStepsOr(maxSteps), false, false, null, null, Handover.TYPED);
  }

  public Task withAgent(AgentDefinition other) {
    return new Task(
        other, prompt, other.maxStepsOr(maxSteps), fresh, stepwise, until, schema, handover);
  }

  Task withPrompt(String other) {
    return new Task(agent, other, maxSteps, fresh, stepwise, until, schema, handover);
  }

  /** The same task, with the paths in its --until command leading into a copy of the workspace. */
  Task moved(Path from, Path to) {
    String command = until == null ? null : new FullPaths(from, to).moveIn(until);
    return new Task(agent, prompt, maxSteps, fresh, stepwise, command, schema, handover);
  }

  /** An answer as a variable holds it. */
  public JsonNode valueOf(String answer) {
    return schema == null ? TextNode.valueOf(answer.strip()) : schema.value(answer);
  }

  Task with(Handover other) {
    return new Task(agent, prompt, maxSteps, fresh, stepwise, until, schema, other);
  }

  /**
   * A task that this one's agent gives to another. The step limit and the pauses hold there too.
   */
  Task delegatedTo(AgentDefinition helper, String itsPrompt) {
    String name = helper.name();
    List<String> callers = Lists.plus(handover.callers(), agent.name());
    if (callers.contains(name)) {
      throw new IagentException("{0} is itself waiting for this work.", "Do it without {0}.", name);
    }
    var call = new Handover(History.Giver.AGENT, name, "", List.of(), callers);
    return new Task(
        helper, itsPrompt, helper.maxStepsOr(maxSteps), false, stepwise, null, null, call);
  }

  /** The same prompt for one reply, with no tools and outside the conversation. */
  Task asQuestion() {
    return new Task(
        agent.withTools(ToolChoice.parse(ToolChoice.NONE)),
        prompt,
        1,
        true,
        false,
        null,
        null,
        handover);
  }
}
