package dev.iagent.cell;

import dev.iagent.agent.RunContext;
import dev.iagent.model.replay.Recordings;
import dev.iagent.session.AgentDefinition;
import dev.iagent.session.Models;
import dev.iagent.session.NamedAgents;
import dev.iagent.util.IagentException;
import dev.iagent.util.Spelling;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.Optional;

/**
 * Finds the agent or model for each name in {@code %%compare}, and refuses any that could not run.
 */
record Contenders(NamedAgents agents, Models models, Recordings recordings) {
  /** The named agent, or else the notebook's own agent with that model. */
  AgentDefinition named(String name, RunContext cell) {
    AgentDefinition agent = agents.names().contains(name) ? agents.named(name) : model(name);
    requireModel(agent, name, cell);
    return agent;
  }

  /** Refuses an agent that neither a recording nor a model could answer for, with nobody there. */
  void requireModel(AgentDefinition agent, String name, RunContext cell) {
    if (recordings.replay().isPresent()) {
      return;
    }
    if (models.isHuman(agent)) {
      throw nobodyToAsk(name);
    }
    if (models.endpoint(agent).isEmpty()) {
      throw new IagentException(
          "{0} has no model, and no recording is playing.",
          "Choose one with %model, or play a recording with %replay.", name);
    }
    models.check(agent);
    models.local(agent).ifPresent(local -> models.serverProgram().require(cell));
  }

  static IagentException nobodyToAsk(String name) {
    return new IagentException(
        "The model of {0} is human, and nobody can be asked while many runs are made.",
        "Choose another model, or play a recording of those runs with %replay.", name);
  }

  private AgentDefinition model(String name) {
    AgentDefinition agent = AgentDefinition.MAIN.withModel(name);
    if (recordings.replay().filter(from -> from.models().contains(name)).isPresent()) {
      return agent;
    }
    // With base_url any word could be a model, so a typo is caught only if it is near an agent's
    // name.
    Optional<String> meant = Spelling.nearest(name, agents.names());
    if (meant.isPresent()) {
      throw new IagentException(
          "There is no agent named {0}.",
          "Did you mean {1}? If it is a model, give it to an agent with --define and --model.",
          name,
          meant.get());
    }
    try {
      models.endpoint(agent);
    } catch (IagentException e) {
      throw new IagentException(
          Text.of(
              "{0} is neither a named agent nor a model: {1}", Texts.cutEnd(name, 80), e.problem()),
          e.remedy());
    }
    return agent;
  }
}
