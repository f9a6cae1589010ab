package dev.iagent.session;

import dev.iagent.agent.Limits;
import dev.iagent.agent.Member;
import dev.iagent.conversation.Turn;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An agent's name, instructions, tools and limits. A null model means the notebook's model. */
public record AgentDefinition(
    String name, String instructions, @Nullable String model, ToolChoice tools, Limits limits) {

  /** The agent of plain cells. */
  public static final AgentDefinition MAIN =
      new AgentDefinition(Turn.MAIN_AGENT, "", null, ToolChoice.USUAL);

  public AgentDefinition(
      String name, String instructions, @Nullable String model, ToolChoice tools) {
    this(name, instructions, model, tools, Limits.NONE);
  }

  public int maxStepsOr(int usual) {
    return Objects.requireNonNullElse(limits.maxSteps(), usual);
  }

  public AgentDefinition within(Limits own) {
    return new AgentDefinition(name, instructions, model, tools, own.over(limits));
  }

  public Member asMember() {
    return new Member(name, instructions);
  }

  public AgentDefinition withModel(String newModel) {
    return new AgentDefinition(name, instructions, newModel, tools, limits);
  }

  public AgentDefinition withTools(ToolChoice newTools) {
    return new AgentDefinition(name, instructions, model, newTools, limits);
  }
}
