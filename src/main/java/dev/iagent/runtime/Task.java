package dev.iagent.runtime;

import dev.iagent.data.AnswerSchema;
import org.jspecify.annotations.Nullable;

/**
 * Something for an agent to do.
 *
 * @param fresh whether it neither reads nor joins the conversation
 * @param stepwise whether the user is asked before each call
 * @param condition a command that must succeed for the task to run at all
 * @param until a command that must succeed for the task to be over
 * @param schema what the answer must be, as JSON
 */
public record Task(
    AgentDefinition agent,
    String prompt,
    int maxSteps,
    boolean fresh,
    boolean stepwise,
    @Nullable String condition,
    @Nullable String until,
    @Nullable AnswerSchema schema) {

  Task handedTo(AgentDefinition other, String itsPrompt) {
    return new Task(other, itsPrompt, maxSteps, /* fresh= */ false, stepwise, null, null, null);
  }

  /** The same prompt for one reply, with no tools and outside the conversation. */
  Task asQuestion() {
    return new Task(
        agent.withTools("none"),
        prompt,
        /* maxSteps= */ 1,
        /* fresh= */ true,
        /* stepwise= */ false,
        null,
        null,
        null);
  }

  public static Task of(AgentDefinition agent, String prompt, int maxSteps) {
    return new Task(
        agent, prompt, maxSteps, /* fresh= */ false, /* stepwise= */ false, null, null, null);
  }
}
