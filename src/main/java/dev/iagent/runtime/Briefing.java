package dev.iagent.runtime;

import dev.iagent.core.Message;
import dev.iagent.core.Request;
import dev.iagent.core.RunContext;
import dev.iagent.core.ToolSpec;
import dev.iagent.loop.Toolbox;
import dev.iagent.rails.FewTools;
import java.util.List;
import java.util.stream.Stream;

/** What an agent is given with every request: its system prompt and its tools. */
record Briefing(AgentDefinition agent, SystemPrompt system, Toolbox tools) {
  private static final String ALL = "all";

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
    // A tool or an agent that is called "all" keeps its name.
    if (choice == null
        || (choice.equals(ALL) && agents.isEmpty() && !workbench.tools().names().contains(ALL))) {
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
    return new Briefing(agent, SystemPrompt.of(agent, session), tools);
  }

  /** With only the tools that are known without starting anything. */
  static Briefing asItStands(AgentDefinition agent, Session session) {
    return new Briefing(agent, SystemPrompt.of(agent, session), session.workbench().tools());
  }

  /** The first request of the task that ends {@code messages}. */
  Request request(List<Message> messages, Session session) {
    Workbench workbench = session.workbench();
    List<ToolSpec> told = tools.specs();
    if (agent.tools() == null && Rails.isSmall(agent, session.settings())) {
      told = FewTools.choose(told, workbench.builtInNames(), system.instructions(), messages);
    }
    List<String> names = told.stream().map(ToolSpec::name).toList();
    String situation = workbench.situation().describe(agent.name(), names, messages);
    return new Request(system.whole(names, session.secrets().mask(situation)), messages, told);
  }
}
