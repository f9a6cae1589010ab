package dev.iagent.model.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Limits;
import dev.iagent.agent.Message;
import dev.iagent.agent.Request;
import dev.iagent.model.api.ClientNeeds;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The changes that make requests acceptable to one server. {@link Refusals} finds them. */
record Workarounds(Set<Change> changes) {
  static final Workarounds NONE = new Workarounds(Set.of());
  static final String OLD_LIMIT = "max_tokens";
  static final String NEW_LIMIT = "max_completion_tokens";

  sealed interface Change {}

  enum Switch implements Change {
    /** The API is under the address's usual path. */
    USUAL_PATH,
    RESPONSES,
    NEW_LIMIT_NAME,
    NO_IMAGES,
    /** A call that the request demands is asked for in words. */
    DEMAND_IN_WORDS,
    /** With no tools on offer, past calls and their results are told as text. */
    CALLS_AS_TEXT
  }

  /**
   * Leaves out an image, a turn's signed thinking, a schema, one of code's options, or a field
   * while it has one value, so that the user can try another. It holds a hash, so that the thing
   * itself is not kept.
   */
  record Drop(int hash) implements Change {
    static Drop of(Object refused) {
      return new Drop(refused.hashCode());
    }
  }

  Workarounds with(List<? extends Change> more) {
    var all = new HashSet<>(changes);
    all.addAll(more);
    return new Workarounds(Set.copyOf(all));
  }

  boolean has(Change change) {
    return changes.contains(change);
  }

  Route applyTo(Route route, Request request) {
    Route moved = has(Switch.USUAL_PATH) ? route.atUsualPath() : route;
    Route to = has(Switch.RESPONSES) ? moved.speaking(Protocol.RESPONSES) : moved;
    Integer limit =
        ClientNeeds.of(request)
            .map(ClientNeeds::maxTokens)
            .filter(
                asked ->
                    asked < Objects.requireNonNullElse(to.options().maxTokens(), Integer.MAX_VALUE)
                        && !drops(asked))
            .orElse(null);
    boolean mustNotThink = to.has(Quirk.FORCED_WITHOUT_THINKING) && ToolDemand.of(request).forces();
    return to.within(new Limits(null, null, limit, mustNotThink ? "off" : null));
  }

  Request applyTo(Request request, Route route) {
    Request fit = withFitMessages(withFitOptions(request, route), route);
    return drops(fit.replySchema()) ? fit.withSchema(null) : fit;
  }

  /** Whether tool_choice must be put into the prompt, because the server ignores or refuses it. */
  boolean demandsInWords(Request request, Route route) {
    ToolDemand demand = ToolDemand.of(request);
    boolean unheeded = route.has(Quirk.IGNORES_TOOL_CHOICE) || has(Switch.DEMAND_IN_WORDS);
    return demand.forces()
        ? unheeded || route.has(Quirk.NEVER_FORCED)
        : demand.forbids() && unheeded;
  }

  private Request withFitOptions(Request request, Route route) {
    var options = new TreeMap<>(request.options());
    options
        .keySet()
        .removeIf(name -> name.equals(ClientNeeds.OPTION) || !route.takes(name) || drops(name));
    // This protocol never says which stop text it met, so the reply is cut afterwards.
    if (route.protocol() == Protocol.CHAT
        && ClientNeeds.of(request).filter(ClientNeeds::speaksMessages).isPresent()) {
      options.remove("stop");
    }
    Request fit = request.withOptions(options);
    boolean takesField = !route.has(Quirk.NEVER_FORCED) && !has(Switch.DEMAND_IN_WORDS);
    return demandsInWords(request, route) ? ToolDemand.of(request).inWords(fit, takesField) : fit;
  }

  private Request withFitMessages(Request request, Route route) {
    boolean textOnly = route.has(Quirk.TEXT_ONLY) || has(Switch.NO_IMAGES);
    if (changes.isEmpty() && !textOnly) {
      return request;
    }
    Stream<Message> messages =
        request.messages().stream()
            .map(message -> PlainText.forImages(message, image -> textOnly || drops(image)))
            .map(this::withoutRefusedThinking);
    boolean asText = has(Switch.CALLS_AS_TEXT) && request.tools().isEmpty();
    return request.withMessages((asText ? messages.map(PlainText::forCalls) : messages).toList());
  }

  ObjectNode applyTo(ObjectNode fields) {
    if (has(Switch.NEW_LIMIT_NAME) && fields.has(OLD_LIMIT)) {
      fields.set(NEW_LIMIT, fields.remove(OLD_LIMIT));
    }
    fields.properties().removeIf(this::drops);
    return fields;
  }

  private boolean drops(@Nullable Object thing) {
    return thing != null && !changes.isEmpty() && has(Drop.of(thing));
  }

  private Message withoutRefusedThinking(Message message) {
    return message instanceof Message.Assistant reply && drops(reply.raw())
        ? new Message.Assistant(reply.text(), reply.thinking(), reply.calls(), null)
        : message;
  }
}
