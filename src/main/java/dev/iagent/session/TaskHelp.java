package dev.iagent.session;

import dev.iagent.agent.Model;
import dev.iagent.agent.Request;
import dev.iagent.conversation.CompactingModel;
import dev.iagent.conversation.ContextWindow;
import dev.iagent.model.http.Endpoint;
import dev.iagent.model.rails.GuardRails;
import dev.iagent.model.rails.OneCallAtATime;
import dev.iagent.model.rails.ReplySchema;
import dev.iagent.util.IagentException;

/** What a task's live model is given: summaries when its context is full, and guard rails. */
public record TaskHelp(Models models, Workbenches workbenches) {
  Model around(Model model, Task task, ContextWindow window) {
    return models.isHuman(task.agent())
        ? model
        : new CompactingModel(guardRails(model, task), window, models.contextLimit(task.agent()));
  }

  Request asSent(Request request, AgentDefinition agent) {
    return models.hasRails() && models.isSmall(agent)
        ? GuardRails.asSentToSmallModel(request, replySchema())
        : request;
  }

  private ReplySchema replySchema() {
    return new ReplySchema(
        workbenches.workspace(), !workbenches.current().notes().categories(1).isEmpty());
  }

  private Model guardRails(Model model, Task task) {
    boolean answersInJson = task.schema() != null;
    if (models.hasRails() && models.isSmall(task.agent())) {
      Endpoint endpoint = models.endpoint(task.agent()).orElseThrow();
      if (!endpoint.protocol().equals("chat")) {
        throw new IagentException(
            "The protocol is {0}.", OneCallAtATime.IF_NO_SCHEMA, endpoint.protocol());
      }
      return GuardRails.forSmallModel(model, replySchema(), answersInJson);
    }
    return models.hasRails() ? GuardRails.forAnyModel(model, answersInJson) : model;
  }
}
