package dev.iagent.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Json;
import java.util.Comparator;
import java.util.function.Consumer;

/** Ends a reply before the first of its request's stop texts, which not every model heeds. */
public record StopTexts(Model model) implements Model {
  @Override
  public Reply reply(Request request, Consumer<Event> events, Cancellation cancellation) {
    Reply reply = model.reply(request, events, cancellation);
    Message.Assistant said = reply.message();
    return request
        .options()
        .getOrDefault("stop", Json.array())
        .valueStream()
        .map(JsonNode::asText)
        .filter(said.text()::contains)
        .min(Comparator.comparingInt(said.text()::indexOf))
        .map(
            stop -> {
              String before = said.text().substring(0, said.text().indexOf(stop));
              return reply
                  .saying(new Message.Assistant(before, said.thinking(), said.calls(), null))
                  .stoppedAt(stop);
            })
        .orElse(reply);
  }
}
