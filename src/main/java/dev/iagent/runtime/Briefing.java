package dev.iagent.runtime;

import dev.iagent.loop.Toolbox;

/** What an agent is given with every request: its system prompt and its tools. */
record Briefing(SystemPrompt system, Toolbox tools) {

  static Briefing of(AgentDefinition agent, Session session) {
    Toolbox all = session.workbench().tools();
    Toolbox tools = agent.tools() == null ? all : all.select(agent.tools());
    return new Briefing(SystemPrompt.of(agent, tools, session), tools);
  }
}
