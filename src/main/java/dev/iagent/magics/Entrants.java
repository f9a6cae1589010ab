package dev.iagent.magics;

import dev.iagent.core.IagentException;
import dev.iagent.core.Spelling;
import dev.iagent.core.Texts;
import dev.iagent.runtime.AgentDefinition;
import dev.iagent.runtime.Models;
import dev.iagent.runtime.Session;
import java.util.Optional;

/** Finds who a name in {@code %%compare} stands for, and makes sure that they can run. */
record Entrants(Session session) {
  /** The named agent, or else the notebook's own agent with that model. */
  AgentDefinition named(String name) {
    AgentDefinition agent =
        session.agents().names().contains(name) ? session.agents().named(name) : model(name);
    if (session.recordings().replay().isEmpty()) {
      if (Models.isHuman(agent, session.settings())) {
        throw new IagentException(
            "The model of " + name + " is human, and nobody can be asked in a comparison.",
            "Compare hosted models, or play a recording with %replay.");
      }
      // Sends nothing, but finds a missing key.
      Models.endpoint(agent, session.settings()).orElseThrow(() -> noModel(name)).connect();
    }
    return agent;
  }

  private AgentDefinition model(String name) {
    AgentDefinition agent = AgentDefinition.MAIN.withModel(name);
    if (session.recordings().replay().filter(from -> from.models().contains(name)).isPresent()) {
      return agent;
    }
    // With base_url any word could be a model, so a slip shows only by what it resembles.
    Optional<String> meant = Spelling.nearest(name, session.agents().names());
    if (meant.isPresent()) {
      throw new IagentException(
          "There is no agent named " + name + ".",
          "Did you mean %s? If it is a model, give it to an agent with --define and --model."
              .formatted(meant.get()));
    }
    try {
      Models.endpoint(agent, session.settings());
    } catch (IagentException e) {
      throw new IagentException(
          Texts.cutEnd(name, 80) + " is neither a named agent nor a model: " + e.problem(),
          e.remedy());
    }
    return agent;
  }

  private static IagentException noModel(String name) {
    return new IagentException(
        name + " has no model, and no recording is playing.",
        "Choose one with %model, or play a recording with %replay.");
  }
}
