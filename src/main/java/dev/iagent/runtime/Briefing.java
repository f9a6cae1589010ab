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

    Workbench workbench = session.workbench();
    Toolbox own;
    if (choice == null) {
      own = workbench.toolsReady(context);
    } else if (choice.equals("read-only")) {
      own = workbench.toolsReady(context).readOnly();
    } else if (choice.equals("none")) {
      own = new Toolbox(List.of());
    } else {
      List<String> wanted = named.stream().filter(name -> !agents.contains(name)).toList();
      own = workbench.toolsHolding(wanted, context).select(wanted);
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
