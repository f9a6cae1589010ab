package dev.iagent.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.ProviderError;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.util.CancelledException;
import dev.iagent.util.Hashes;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Answers the providers' own clients with the notebook's model. The interpreters listen, and hand
 * on each request as its method, path, headers and body.
 */
public final class Gateway {
  /** What is served, by the end of a request's path, so that any provider's prefix will do. */
  private enum Route {
    CHAT("POST .*/chat/completions"),
    RESPONSES("POST .*/responses"),
    MESSAGES("POST .*/messages"),
    GEMINI("POST .*/models/.+:(generateContent|streamGenerateContent)"),
    TOKENS("POST .*/(messages/count_tokens|responses/input_tokens|models/.+:countTokens)"),
    EMBEDDINGS("POST .*/embeddings"),
    GEMINI_EMBEDDINGS("POST .*/models/.+:batchEmbedContents"),
    // With any prefix, these would be Hugging Face's hub too.
    MODELS("GET (.*/v\\d\\w*|.*/openai)?/models"),
    MODEL("GET .*/v\\d\\w*/models/.+");

    private final Pattern form;

    Route(String form) {
      this.form = Pattern.compile(form + "/?");
    }

    static Optional<Route> of(String asked) {
      return Stream.of(values()).filter(route -> route.form.matcher(asked).matches()).findFirst();
    }
  }

  /** The notebook's model. */
  public interface Backend {
    /**
     * Replies to a request.
     *
     * @param askedFor the name of the model that the client wanted
     * @param events takes thinking and text as they come
     */
    Reply reply(BareRequest request, String askedFor, Consumer<Event> events);

    String modelName();

    List<float[]> embed(List<String> texts);

    /** Tells the user, and not the client. */
    void notice(Text sentence);

    /** What the client is told of a failure. */
    default String explain(IagentException failure) {
      return failure.getMessage();
    }
  }

  private final Secrets secrets;
  private final SignedReplies signed = new SignedReplies();
  private final Recent<List<JsonNode>> responses = new Recent<>();
  private final Recent<Integer> timesAsked = new Recent<>();
  private final Recent<Boolean> droppedFields = new Recent<>();
  private final Set<String> modelsAskedFor = new LinkedHashSet<>();

  public Gateway(Secrets secrets) {
    this.secrets = secrets;
  }

  /** Whether this is one of a model's routes. The path may have a query. */
  public static boolean serves(String method, String path) {
    return Route.of(asked(method, path)).isPresent();
  }

  /** Answers one request, in parts that each have its status, its kind and more of its text. */
  public void serve(JsonNode request, Backend backend, Consumer<JsonNode> parts) {
    Optional<Route> route = Route.of(asked(request));
    if (route.isEmpty()) {
      String served =
          ". It serves /chat/completions, /responses, /messages, :generateContent, /embeddings and /models.";
      refuse(
          request, 404, "The gateway has no " + Texts.cutEnd(asked(request), 80) + served, parts);
      return;
    }
    var response = new Response(dialect(request), parts);
    try {
      switch (route.get()) {
        case CHAT, RESPONSES, MESSAGES, GEMINI -> complete(body(request), backend, response);
        case TOKENS ->
            response.json(
                200,
                SideRoutes.tokens(
                    BareRequest.read(body(request), response.dialect, any -> {}).request()));
        case EMBEDDINGS -> response.json(200, SideRoutes.embeddings(body(request), backend::embed));
        case GEMINI_EMBEDDINGS ->
            response.json(200, SideRoutes.geminiEmbeddings(body(request), backend::embed));
        case MODELS -> response.json(200, SideRoutes.models(backend.modelName()));
        case MODEL -> response.json(200, SideRoutes.model(asked(request).split("/models/", 2)[1]));
      }
    } catch (CancelledException e) {
      response.fail(400, "", "The cell was interrupted.");
    } catch (IagentException e) {
      ProviderError label = ProviderError.behind(e).orElseGet(() -> new ProviderError(400, ""));
      response.fail(label.status, label.code, backend.explain(e));
    }
  }

  /** Answers with an error, in the form that the request's client reads. */
  public void refuse(JsonNode request, int status, String message, Consumer<JsonNode> parts) {
    new Response(dialect(request), parts)
        .fail(status, status == 401 ? "invalid_api_key" : "", message);
  }

  /** A client must be able to read an error at a path that is not served, too. */
  private Dialect dialect(JsonNode request) {
    String path = request.path("path").asText();
    String end = asked(request).replaceFirst("/(count_tokens|input_tokens)?$", "");
    String last = end.substring(end.lastIndexOf('/') + 1);
    if (last.equals("responses")) {
      return new ResponsesDialect(responses);
    }
    if (last.contains(":")) {
      return new GeminiDialect(path);
    }
    boolean isAnthropics =
        !last.equals("completions") && request.path("headers").has("anthropic-version");
    return last.equals("messages") || isAnthropics ? new MessagesDialect() : new ChatDialect();
  }

  private static String asked(JsonNode request) {
    return asked(request.path("method").asText(), request.path("path").asText());
  }

  private static String asked(String method, String path) {
    return method + " " + path.split("\\?", 2)[0];
  }

  private JsonNode body(JsonNode request) {
    JsonNode body =
        Json.parseObject(request.path("body").asText())
            .orElseThrow(() -> new IagentException("The body is not a JSON object.", ""));
    return Json.mapText(body, secrets::mask);
  }

  private void complete(JsonNode body, Backend backend, Response response) {
    Dialect dialect = response.dialect;
    List<String> dropped = new ArrayList<>();
    BareRequest read =
        BareRequest.read(body, dialect, draft -> dropped.addAll(draft.droppedFields()));
    notices(dropped, dialect.model).forEach(backend::notice);
    dialect.id = idFor(read.unnamed());
    BareRequest asked = read.ofClient(dialect instanceof MessagesDialect, signed::restore);
    boolean asItComes = dialect.streams && !ClientFit.mayChangeReplyTo(asked.request());
    Reply reply =
        asReplayed(backend.reply(asked, dialect.model, asItComes ? response::follow : event -> {}));
    signed.keep(reply.message());
    if (dialect.streams) {
      response.end(reply);
    } else {
      response.json(200, dialect.whole(reply));
    }
  }

  /** Each notice is given once, since a framework sends the same fields in every request. */
  private synchronized List<Text> notices(List<String> dropped, String model) {
    List<Text> notices = new ArrayList<>();
    List<String> fresh =
        dropped.stream()
            .map(name -> Texts.cutEnd(name, 80))
            .filter(name -> droppedFields.get(name).isEmpty())
            .toList();
    fresh.forEach(name -> droppedFields.put(name, true));
    if (!fresh.isEmpty()) {
      notices.add(Text.of("The model is not sent {0}.", Text.someOf(fresh, 10)));
    }
    boolean isNew =
        !model.isEmpty()
            && modelsAskedFor.size() < 2
            && modelsAskedFor.add(Texts.cutEnd(model, 80));
    if (isNew && modelsAskedFor.size() == 2) {
      List<String> both = List.copyOf(modelsAskedFor);
      notices.add(
          Text.of(
              "The code asks for both {0} and {1}. The same model answers both.",
              both.get(0), both.get(1)));
    }
    return notices;
  }

  /**
   * An id that is the same on replay, since a later request may quote it. It hashes the request and
   * how often that has come.
   */
  private String idFor(Request request) {
    String digest = Hashes.sha256(request.system() + request.messages());
    synchronized (timesAsked) {
      int times = timesAsked.get(digest).orElse(0) + 1;
      timesAsked.put(digest, times);
      // As long as a UUID, which a lesson's replay overlooks when a cell has run once more.
      return Hashes.sha256(digest + times).substring(0, 32);
    }
  }

  /**
   * Formats the calls' arguments as a replay would, since a client may quote them in its next
   * request.
   */
  private static Reply asReplayed(Reply reply) {
    Message.Assistant said = reply.message();
    List<ToolCall> calls =
        said.calls().stream()
            .map(
                call ->
                    new ToolCall(
                        call.id(),
                        call.name(),
                        Json.parseObject(call.arguments())
                            .map(JsonNode::toString)
                            .orElse(call.arguments())))
            .toList();
    return reply.saying(new Message.Assistant(said.text(), said.thinking(), calls, said.raw()));
  }

  /** The answer to one request, whole or as a stream. */
  private final class Response {
    private final Dialect dialect;
    private final Consumer<JsonNode> parts;
    private final Secrets.MaskingStream thinking;
    private final Secrets.MaskingStream text;
    private boolean hasText;
    private boolean hasThinking;
    private boolean streaming;

    Response(Dialect dialect, Consumer<JsonNode> parts) {
      this.dialect = dialect;
      this.parts = parts;
      this.thinking = secrets.masking(piece -> stream(dialect.piece(piece, true)));
      this.text = secrets.masking(piece -> stream(dialect.piece(piece, false)));
    }

    void follow(Event event) {
      if (event instanceof Event.ThinkingDelta delta) {
        hasThinking = true;
        thinking.accept(delta.text());
      } else if (event instanceof Event.TextDelta delta) {
        hasText = true;
        thinking.close();
        text.accept(delta.text());
      }
    }

    void end(Reply reply) {
      follow(new Event.ThinkingDelta(hasThinking ? "" : reply.message().thinking()));
      follow(new Event.TextDelta(hasText ? "" : reply.message().text()));
      text.close();
      stream(dialect.end(reply));
    }

    void fail(int status, String code, String message) {
      JsonNode error = dialect.error(status, code, message);
      if (streaming) {
        stream(dialect.failed(error));
      } else {
        json(status, error);
      }
    }

    void json(int status, JsonNode body) {
      send(status, "application/json", body.toString());
    }

    private void stream(String events) {
      if (!events.isEmpty()) {
        streaming = true;
        send(200, "text/event-stream", events);
      }
    }

    private void send(int status, String kind, String more) {
      parts.accept(Json.object().put("status", status).put("kind", kind).put("text", more));
    }
  }
}
