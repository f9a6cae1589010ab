package dev.iagent.runtime;

import dev.iagent.core.RunContext;
import dev.iagent.loop.Toolbox;
import java.util.List;
import java.util.stream.Stream;

/** What an agent is given with every request: its system prompt and its tools. */
record Briefing(SystemPrompt system, Toolbox tools) {

  /**
   * Starts whatever the agent's tools need.
   *
   * @param helpers agents that it may call, besides those among its own tools
   */
  static Briefing of(
      AgentDefinition agent, List<String> helpers, Delegation delegation, RunContext context) {
    Session session = delegation.runs().session();
    String choice = agent.tools();
    List<String> named = choice == null ? List.of() : Toolbox.namesIn(choice);
    List<String> agents = named.stream().filter(session.agents().names()::contains).toList();
    List<String> wanted = named.stream().filter(name -> !agents.contains(name)).toList();

    Workbench workbench = session.workbench();
    Toolbox own;
    if (choice == null || choice.equals("read-only")) {
      Toolbox all = workbench.toolsReady(context);
      own = choice == null ? all : all.readOnly();
    } else {
      List<String> names = choice.equals("none") ? List.of() : wanted;
      own = workbench.toolsHolding(names, context).select(names);
    }
    Toolbox tools =
        own.with(
            Stream.concat(agents.stream(), helpers.stream())
                .map(session.agents()::named)
                .map(delegation.from(agent.name())::asTool)
                .toList());
    return new Briefing(SystemPrompt.of(agent, tools, session), tools);
  }
}
