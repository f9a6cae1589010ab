package dev.iagent.runtime;

import dev.iagent.core.IagentException;
import dev.iagent.core.Model;
import dev.iagent.core.NamedModel;
import dev.iagent.core.Request;
import dev.iagent.providers.Endpoint;
import dev.iagent.rails.GuardRails;
import dev.iagent.settings.Setting;
import dev.iagent.settings.Settings;

/** Which guard rails the settings give an agent's live model. */
final class Rails {
  private enum Mode {
    ON,
    OFF,
    STRICT
  }

  private Rails() {}

  static boolean isSmall(AgentDefinition agent, Settings settings) {
    return LocalModels.of(agent, settings).isPresent()
        || (mode(settings) == Mode.STRICT && !Models.isHuman(agent, settings));
  }

  static Model around(Model live, Task task, Session session) {
    Settings settings = session.settings();
    if (mode(settings) == Mode.OFF) {
      return live;
    }
    boolean answersInJson = task.schema() != null;
    if (!isSmall(task.agent(), settings)) {
      return GuardRails.forAnyModel(live, answersInJson);
    }
    Endpoint endpoint = Models.endpoint(task.agent(), settings).orElseThrow();
    if (!endpoint.protocol().equals("chat")) {
      throw new IagentException(
          "The protocol is " + endpoint.protocol() + ".", GuardRails.IF_NO_SCHEMA);
    }
    var named = new NamedModel(endpoint.name(), live);
    Workbench workbench = session.workbench();
    boolean hasNotes = !workbench.notes().categories(1).isEmpty();
    return GuardRails.forSmallModel(
        named, workbench.workspace(), answersInJson, hasNotes, task.maxSteps());
  }

  static Request asSent(Request request, AgentDefinition agent, Session session) {
    return mode(session.settings()) != Mode.OFF && isSmall(agent, session.settings())
        ? GuardRails.asSentToSmallModel(request, session.workbench().workspace())
        : request;
  }

  private static Mode mode(Settings settings) {
    return settings.choice(Setting.GUARD_RAILS, Mode.class);
  }
}
