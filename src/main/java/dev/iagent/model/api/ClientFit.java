package dev.iagent.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Json;
import dev.iagent.util.JsonText;
import dev.iagent.util.Lists;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Imitates the features that a client expects of its own provider, such as a prefilled reply, for a
 * model that lacks them.
 */
public record ClientFit(Model model) implements Model {
  private static final String BEGIN_WITH =
      "Begin your reply with exactly this text, and go on from it:\n";
  private static final String GO_ON = "Continue.";

  /** Whether a reply may yet be changed at its end, and so cannot be passed on as it comes. */
  static boolean mayChangeReplyTo(Request request) {
    return request.replySchema() != null
        || request.options().containsKey("stop")
        || request.options().containsKey("tool_choice")
        || !start(request).isEmpty();
  }

  @Override
  public Reply reply(Request request, Consumer<Event> events, Cancellation cancellation) {
    if (ClientNeeds.of(request).isEmpty()) {
      return model.reply(request, events, cancellation);
    }
    String start = start(request);
    Request sent = request;
    // Some models refuse a conversation that ends with their own turn.
    if (request.sinceLastReply().isEmpty()) {
      sent =
          start.isEmpty()
              ? request.withMessages(Lists.plus(request.messages(), Message.User.aside(GO_ON)))
              : askingFor(start, request);
      events.accept(new Event.RequestRewritten(sent));
    }
    Reply reply = model.reply(sent, events, cancellation);
    Message.Assistant said = reply.message();
    String text =
        request.replySchema() == null || reply.cutShort() ? said.text() : bareJson(said.text());
    if (!start.isEmpty() && text.stripLeading().startsWith(start)) {
      text = text.stripLeading().substring(start.length());
    }
    return text.equals(said.text())
        ? reply
        : reply.saying(new Message.Assistant(text, said.thinking(), said.calls(), null));
  }

  /** The start of the reply, if the client has written that itself. */
  private static String start(Request request) {
    return ClientNeeds.of(request).filter(ClientNeeds::speaksMessages).isPresent()
            && request.messages().get(request.messages().size() - 1)
                instanceof Message.Assistant last
        ? last.text().strip()
        : "";
  }

  private static Request askingFor(String start, Request request) {
    var options = new TreeMap<>(request.options());
    // A stop text in the start, such as a code fence, would end the reply there. It is cut later.
    if (options
        .getOrDefault("stop", Json.array())
        .valueStream()
        .map(JsonNode::asText)
        .anyMatch(start::contains)) {
      options.remove("stop");
    }
    List<Message> before = request.messages().subList(0, request.messages().size() - 1);
    return request
        .withOptions(options)
        .withMessages(Lists.plus(before, Message.User.aside(BEGIN_WITH + start)));
  }

  private static String bareJson(String text) {
    return JsonText.candidates(text).stream().filter(JsonText::isJson).findFirst().orElse(text);
  }
}
