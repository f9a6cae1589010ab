package dev.iagent.tool.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import dev.iagent.util.Threads;
import dev.iagent.util.net.Network;
import dev.iagent.util.net.NetworkFailure;
import dev.iagent.util.net.Sender;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/** Streamable HTTP: a POST for each message, and a GET for what the server says unasked. */
final class HttpConnection extends Connection {
  private static final String SESSION = "Mcp-Session-Id";
  private static final MediaType JSON = MediaType.get("application/json");
  private static final int MAX_REDIRECTS = 5;
  private static final Duration CLOSE_TIMEOUT = Duration.ofMillis(500);

  private final OkHttpClient client;
  private final Request base;
  // The headers that the handshake has settled on.
  private final Map<String, String> agreed = new ConcurrentHashMap<>();
  private final Cancellation closed = new Cancellation();

  /** The server has not acted on a request, and wants a new handshake. */
  static final class SessionExpired extends IagentException {
    SessionExpired(Text refusal) {
      super(refusal, Text.NONE);
    }
  }

  HttpConnection(Target.Service service, Network network, Runnable onToolsChanged) {
    super(onToolsChanged);
    HttpUrl url = HttpUrl.get(service.url());
    // A stream of events may be silent for hours. Each wait has its own limit.
    client =
        network
            .clientFor(url)
            .readTimeout(Duration.ZERO)
            .addInterceptor(HttpConnection::followWithinOrigin)
            .build();
    var request = new Request.Builder().url(url);
    service.headers().forEach((name, value) -> addHeader(request, name, value));
    base = request.header("Accept", "application/json, text/event-stream").build();
  }

  @Override
  void deliver(JsonNode message, Cancellation unwanted) {
    boolean isHandshake = message.path("method").asText().equals("initialize");
    var body = RequestBody.create(ByteString.encodeUtf8(message.toString()), JSON);
    var events = new EventReader(this::receive);
    try (var unused = closed.onCancel(unwanted::cancel)) {
      exchange((isHandshake ? base.newBuilder() : inSession()).post(body), events, unwanted);
      // A server may close the stream before it replies, so reconnect until the reply cancels this.
      while (isRequest(message)) {
        if (events.lastId().isEmpty()) {
          throw fault(Text.of("Its answer held no reply."));
        }
        unwanted.sleep(events.pause());
        exchange(resuming(inSession(), events), events, unwanted);
      }
    } catch (ConnectException | UnknownHostException e) {
      end(Text.of("Nothing answers at its \"url\"."));
    } catch (IOException e) {
      throw e instanceof NetworkFailure failure
          ? failure.explained()
          : fault(IagentException.reason(e));
    }
  }

  @Override
  void agreeOn(String version) {
    agreed.put("MCP-Protocol-Version", version);
    Threads.start("mcp", this::listen);
  }

  @Override
  void close() {
    closed.cancel();
    if (agreed.containsKey(SESSION)) {
      Threads.runWithin(CLOSE_TIMEOUT, "mcp", this::leave);
    }
  }

  private void listen() {
    var events = new EventReader(this::receive);
    Request.Builder session = inSession();
    try {
      while (exchange(resuming(session, events), events, closed)) {
        closed.sleep(events.pause());
      }
    } catch (IOException | IagentException e) {
      // A server need not offer this stream, and the next request shows any real fault.
    }
  }

  private void leave() {
    try {
      var brief = client.newBuilder().callTimeout(CLOSE_TIMEOUT.multipliedBy(10)).build();
      brief.newCall(inSession().delete().build()).execute().close();
    } catch (IOException e) {
      // The server lets the session expire.
    }
  }

  private Request.Builder inSession() {
    Request.Builder request = base.newBuilder();
    agreed.forEach((name, value) -> addHeader(request, name, value));
    return request;
  }

  private static Request.Builder resuming(Request.Builder request, EventReader events) {
    events.lastId().ifPresent(id -> addHeader(request, "Last-Event-ID", id));
    return request;
  }

  /** Says whether the answer was a stream. */
  private boolean exchange(Request.Builder request, EventReader events, Cancellation unwanted)
      throws IOException {
    return Sender.send(
        client.newCall(request.build()), unwanted, response -> read(response, events));
  }

  private boolean read(Response response, EventReader events) throws IOException {
    if (!response.isSuccessful()) {
      throw refusal(response);
    }
    if (response.request().header(SESSION) == null) {
      response.headers(SESSION).forEach(id -> agreed.put(SESSION, id));
    }
    MediaType type = response.body().contentType();
    boolean isStream = type != null && type.subtype().equals("event-stream");
    if (isStream) {
      events.read(response.body().source());
    } else {
      receive(text(response));
    }
    return isStream;
  }

  /** Only 307 and 308 keep a POST, and another origin must not be sent this one's headers. */
  private static Response followWithinOrigin(Interceptor.Chain chain) throws IOException {
    Request request = chain.request();
    for (int followed = 0; ; followed++) {
      Response response = chain.proceed(request);
      HttpUrl next = movedTo(response);
      if (next == null
          || (response.code() != 307 && response.code() != 308)
          || !Objects.equals(next.resolve("/"), request.url().resolve("/"))
          || followed == MAX_REDIRECTS) {
        return response;
      }
      response.close();
      request = request.newBuilder().url(next).build();
    }
  }

  private static @Nullable HttpUrl movedTo(Response response) {
    String location = response.header("Location");
    return response.isRedirect() && location != null
        ? response.request().url().resolve(location)
        : null;
  }

  private static IagentException refusal(Response response) throws IOException {
    int status = response.code();
    HttpUrl moved = movedTo(response);
    if (moved != null) {
      // A query or a password may be a key.
      return new IagentException(
          "It redirects to {0} (HTTP {1}).",
          "If you trust that address, make it the \"url\".",
          moved.newBuilder().username("").password("").query(null).fragment(null).toString(),
          status);
    }
    if (status == 401
        && response.request().header("Authorization") == null
        && response.headers("WWW-Authenticate").toString().contains("resource_metadata")) {
      return new IagentException(
          "It asks for an OAuth sign-in (HTTP 401), which iagent cannot do.",
          "If the service gives out tokens, put one in \"headers\", as \"Authorization\": \"Bearer …\".");
    }
    if (status == 401 || status == 403) {
      return new IagentException(
          "It refused access (HTTP {0}).", "Check the key in its \"headers\".", status);
    }
    // The rest of the body is left out, as a page may quote the request's keys.
    String said = Json.parseOrMissing(text(response)).at("/error/message").asText();
    Text refusal =
        Text.of("It answered HTTP {0}.", status).then(Text.verbatim(said.stripTrailing()));
    // The protocol says 404, but many servers say 400. A GET may follow a call that has run.
    Request sent = response.request();
    boolean expired = (status == 404 || status == 400) && sent.header(SESSION) != null;
    return expired && sent.method().equals("POST") ? new SessionExpired(refusal) : fault(refusal);
  }

  private static String text(Response response) throws IOException {
    if (response.body().source().request(MAX_MESSAGE_BYTES + 1)) {
      throw fault(TOO_LARGE);
    }
    return response.body().string();
  }

  private static void addHeader(Request.Builder request, String name, String value) {
    try {
      request.header(name, value.strip());
    } catch (IllegalArgumentException e) {
      // OkHttp's own error would quote the value.
      throw new IagentException(
          "The header {0} cannot be sent.", "Remove it, or make it one line of ASCII.", name);
    }
  }
}
