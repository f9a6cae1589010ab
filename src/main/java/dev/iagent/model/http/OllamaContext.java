package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.agent.Usage;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Json;
import dev.iagent.util.Texts;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/**
 * Ollama drops the oldest messages that do not fit, without a word. So this asks how much fits, for
 * summaries to start in time, and notices when something was dropped all the same.
 */
final class OllamaContext {
  // Text has about four characters to a token, so this leaves a wide margin.
  private static final int MAX_CHARACTERS_PER_TOKEN = 7;
  private static final int CLEAR_GROWTH_CHARACTERS = 400;
  private static final int ROOMY_TOKENS = 16_000;
  private static final long MAX_LIST_BYTES = 1 << 20;
  private static final String REMEDY = " Start it with OLLAMA_CONTEXT_LENGTH=64000.";

  private final Route route;
  private final ModelClient client;
  private final Http http;
  private boolean asked;
  private boolean warned;
  private List<Message> lastMessages = List.of();
  private long lastCharacters;
  private long lastTokens;

  OllamaContext(Route route, ModelClient client, Http http) {
    this.route = route;
    this.client = client;
    this.http = http;
  }

  /** Called after a reply, since only then is the model sure to be loaded. */
  void check(
      Route answered,
      Request request,
      Usage usage,
      Consumer<Event> events,
      Cancellation cancellation) {
    int window = asked ? 0 : askWindow(answered, cancellation);
    asked = true;
    if (window > 0 && client.keepWindow(route, window) && window < ROOMY_TOKENS) {
      events.accept(
          notice("Ollama gives this model only %s, so old messages are summarised early.", window));
    }
    if (!warned && hasDropped(request, usage.input())) {
      warned = true;
      events.accept(
          notice(
              "Ollama read only %s, so it has probably dropped the start of the conversation.",
              usage.input()));
    }
  }

  private static Event notice(String template, long tokens) {
    return new Event.Notice(template.formatted(Texts.count(tokens, "token")) + REMEDY);
  }

  /** 0 if the server does not say, as an old one or a gateway does not. */
  private int askWindow(Route answered, Cancellation cancellation) {
    BaseUrl base = answered.url();
    String url = base.origin() + base.path().replaceFirst("/v1(/.*)?$", "") + "/api/ps";
    try {
      JsonNode loaded =
          http.send(
              url,
              answered.headers(),
              null,
              cancellation,
              list -> Json.parseOrMissing(list.peekBody(MAX_LIST_BYTES).string()));
      return loaded
          .path("models")
          .valueStream()
          .filter(model -> isOurs(model.path("name").asText()))
          .mapToInt(model -> model.path("context_length").asInt())
          .findFirst()
          .orElse(0);
    } catch (IOException e) {
      return 0;
    }
  }

  private boolean isOurs(String name) {
    return name.equalsIgnoreCase(route.model()) || name.equalsIgnoreCase(route.model() + ":latest");
  }

  private boolean hasDropped(Request request, long tokens) {
    List<Message> messages = request.messages();
    long characters =
        request.system().length() + messages.stream().mapToLong(OllamaContext::characters).sum();
    boolean grew =
        characters > lastCharacters + CLEAR_GROWTH_CHARACTERS
            && messages.size() > lastMessages.size()
            && messages.subList(0, lastMessages.size()).equals(lastMessages);
    // What was added must show in the count. If less than half does, something else has gone.
    boolean countLags =
        grew && (tokens - lastTokens) * MAX_CHARACTERS_PER_TOKEN * 2 < characters - lastCharacters;
    // The count also falls when a template leaves out old thinking, so far from the limit it is no
    // sign.
    boolean nearLimit = lastTokens + characters - lastCharacters > client.window(route, 0);
    lastMessages = messages;
    lastCharacters = characters;
    lastTokens = tokens;
    return tokens > 0
        && ((countLags && nearLimit) || characters > tokens * MAX_CHARACTERS_PER_TOKEN);
  }

  private static long characters(Message message) {
    if (message instanceof Message.User user) {
      return user.prompt().length()
          + user.attachments().stream()
              .mapToLong(part -> part instanceof Part.Text text ? text.text().length() : 0)
              .sum();
    }
    if (message instanceof Message.Assistant assistant) {
      return assistant.text().length()
          + assistant.calls().stream().mapToLong(call -> call.arguments().length()).sum();
    }
    return ((Message.Result) message).result().text().length();
  }
}
