package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Json;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import dev.iagent.util.net.Sender;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Ollama drops the oldest messages that do not fit, without a word. So this asks how much fits, for
 * summaries to start in time, and notices when something was dropped all the same. It also asks how
 * the model is meant to be sampled.
 */
final class OllamaContext {
  // Text has about four characters to a token, so this leaves a wide margin.
  private static final int MAX_CHARACTERS_PER_TOKEN = 7;
  private static final int CLEAR_GROWTH_CHARACTERS = 400;
  private static final int ROOMY_TOKENS = 16_000;
  private static final long MAX_LIST_BYTES = 1 << 20;
  private static final Pattern SAMPLING =
      Pattern.compile("(?m)^(temperature|top_p) +(\\d+(\\.\\d+)?)$");
  private static final Text REMEDY = Text.of("Start it with OLLAMA_CONTEXT_LENGTH=64000.");

  private final ModelClient.Learnt learnt;
  private final Http http;
  private @Nullable ObjectNode sampling;
  private boolean asked;
  private boolean warned;
  private List<Message> lastMessages = List.of();
  private long lastCharacters;
  private long lastTokens;

  OllamaContext(ModelClient.Learnt learnt, Http http) {
    this.learnt = learnt;
    this.http = http;
  }

  /** Called after a reply, since only then is the model sure to be loaded. */
  void check(Route route, Request request, long tokens, Consumer<Event> events, Cancellation stop) {
    int window = asked ? 0 : askWindow(route, stop);
    asked = true;
    if (window > 0 && window != learnt.window) {
      learnt.window = window;
      if (window < ROOMY_TOKENS) {
        events.accept(
            notice(
                "Ollama gives this model only {#0} token(s), so old messages are summarised early.",
                window));
      }
    }
    if (!warned && hasDropped(request, tokens)) {
      warned = true;
      events.accept(
          notice(
              "Ollama read only {#0} token(s), so it has probably dropped the start of the conversation.",
              tokens));
    }
  }

  private static Event notice(@Template String template, long tokens) {
    return new Event.Notice(Text.of(template, tokens).then(REMEDY));
  }

  /** 0 if the server does not say, as an old one or a gateway does not. */
  private int askWindow(Route route, Cancellation cancellation) {
    String url = ownApi(route, "ps");
    String ours = "(?i)" + Pattern.quote(route.model()) + "(:latest)?";
    Sender.Handler<String> reader = list -> list.peekBody(MAX_LIST_BYTES).string();
    try {
      String loaded = http.send(url, route.headers(), null, cancellation, reader);
      for (JsonNode model : Json.parseOrMissing(loaded).path("models")) {
        if (model.path("name").asText().matches(ours)) {
          return model.path("context_length").asInt();
        }
      }
      return 0;
    } catch (IOException e) {
      return 0;
    }
  }

  /**
   * The request's fields, with the sampling that "ollama run" would use where they give none.
   * Ollama's Chat Completions would put in 1.0 for each, over the model's own values.
   */
  ObjectNode withSampling(Route route, ObjectNode fields, Cancellation cancellation) {
    if (!route.has(Quirk.FORGETS_SAMPLING)) {
      return fields;
    }
    if (sampling == null) {
      sampling = askSampling(route, cancellation);
    }
    return sampling.deepCopy().setAll(fields);
  }

  /** Empty if the server does not say. */
  private ObjectNode askSampling(Route route, Cancellation cancellation) {
    var body = new Buffer().writeUtf8(Json.object().put("model", route.model()).toString());
    Sender.Handler<String> reader =
        shown -> shown.isSuccessful() ? shown.peekBody(MAX_LIST_BYTES).string() : "";
    try {
      JsonNode model =
          Json.parseOrMissing(
              http.send(ownApi(route, "show"), route.headers(), body, cancellation, reader));
      if (!model.has("details")) {
        return Json.object();
      }
      ObjectNode values = Json.object().put("temperature", 0.8).put("top_p", 0.9); // Ollama's own.
      SAMPLING
          .matcher(model.path("parameters").asText())
          .results()
          .forEach(line -> values.put(line.group(1), Double.parseDouble(line.group(2))));
      return values;
    } catch (IOException e) {
      return Json.object();
    }
  }

  private static String ownApi(Route route, String name) {
    return route.url().origin()
        + route.url().path().replaceFirst("/v1(/.*)?$", "")
        + "/api/"
        + name;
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
    boolean nearLimit = lastTokens + characters - lastCharacters > learnt.window;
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
