package dev.iagent.runtime;

import dev.iagent.memory.Turn;
import dev.iagent.teams.Member;
import org.jspecify.annotations.Nullable;

/**
 * Who an agent is. Null stands for the notebook's own choice.
 *
 * @param tools "none", "all", "read-only", or names between commas
 */
public record AgentDefinition(
    String name, String instructions, @Nullable String model, @Nullable String tools) {

  /** The agent of plain cells. */
  public static final AgentDefinition MAIN = new AgentDefinition(Turn.MAIN_AGENT, "", null, null);

  public Member asMember() {
    return new Member(name, instructions);
  }

  public AgentDefinition withModel(String newModel) {
    return new AgentDefinition(name, instructions, newModel, tools);
  }

  public AgentDefinition withTools(String newTools) {
    return new AgentDefinition(name, instructions, model, newTools);
  }
}
