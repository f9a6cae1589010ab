package dev.iagent.session;

import dev.iagent.util.IagentException;
import dev.iagent.util.Spelling;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The agents that the notebook has defined. */
public final class NamedAgents {
  private static final Pattern NAME = Pattern.compile("\\p{L}[\\p{L}\\p{N}_-]{0,63}");

  private final Map<String, AgentDefinition> agents =
      Collections.synchronizedMap(new LinkedHashMap<>());

  /** Adds an agent, or replaces the one of that name. */
  public void define(AgentDefinition agent) {
    if (!NAME.matcher(agent.name()).matches()) {
      throw new IagentException(
          "'{0}' cannot be an agent's name.",
          "Start with a letter, and use up to 64 letters, digits, _ and -.",
          Texts.cutEnd(agent.name(), 80));
    }
    agents.put(agent.name(), agent);
  }

  public AgentDefinition named(String name) {
    AgentDefinition agent = agents.get(name);
    if (agent == null) {
      throw new IagentException(
          Text.of("There is no agent named {0}.", name),
          Spelling.suggest(
              name, names(), Text.of("Define it first, with %%agent --define {0}.", name)));
    }
    return agent;
  }

  public List<String> names() {
    return List.copyOf(agents.keySet());
  }
}
