package dev.iagent.model.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.model.api.Gateway;
import dev.iagent.model.proxy.HttpLink.Head;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Lazy;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/**
 * Serves code's connections, both as a model's address and as a proxy. A request for a model goes
 * to the {@link Gateway}, whatever its address. Any other goes to {@link Outside}. A client needs
 * the token, in its path or as its proxy password. A cell's own process needs no password.
 */
public final class GatewayServer {
  private static final int MAX_BYTES = 32_000_000;

  final String token = "iagent-" + UUID.randomUUID();
  final BooleanSupplier isOn;
  final Outside outside;
  private final Gateway gateway;
  private final Lazy<Authority> authority = new Lazy<>(Authority::new);

  /** {@code isOn} is the setting gateway. While that is off, this is only a proxy. */
  public GatewayServer(Gateway gateway, BooleanSupplier isOn, Outside outside) {
    this.gateway = gateway;
    this.isOn = isOn;
    this.outside = outside;
  }

  /** Serves a port of loopback, until the result is closed. */
  public LoopbackPort listen(Client client) {
    return new LoopbackPort(socket -> serve(socket, /* isKnown= */ false, client));
  }

  /** Serves one connection to its end. {@code isKnown} says that it comes from a cell's process. */
  public void serve(Socket socket, boolean isKnown, Client client) {
    try (socket) {
      converse(new HttpLink(socket), null, isKnown, client);
    } catch (IOException e) {
      // The client has hung up, or does not trust our certificate.
    }
  }

  /** The address under which a model's routes are, for a listener at a host and port. */
  public String address(String listener) {
    return "http://" + listener + "/" + token;
  }

  /** What a client must trust: this authority, and the usual ones. */
  String authorities() {
    return authority.get().bundleWith(outside.network().authorities());
  }

  /** After a CONNECT, {@code host} is the server that the client believes it is talking to. */
  private void converse(HttpLink link, @Nullable HttpUrl host, boolean isKnown, Client client)
      throws IOException {
    try {
      while (link.hasNext()) {
        Head head = link.readHead();
        answer(head, host, isKnown, link, client);
        if (head.has("Connection", "close")) {
          link.close();
        }
      }
    } catch (ProtocolException e) {
      link.refuse(400, String.valueOf(e.getMessage()));
    }
  }

  private void answer(
      Head head, @Nullable HttpUrl host, boolean isKnown, HttpLink link, Client client)
      throws IOException {
    boolean isConnect = head.method().equals("CONNECT");
    boolean isPath = head.target().startsWith("/");
    HttpUrl url =
        HttpUrl.parse(
            isConnect
                ? "https://" + head.target()
                : !isPath
                    ? head.target()
                    : host == null
                        ? "http://127.0.0.1" + head.target()
                        : host.toString().replaceFirst("/$", "") + head.target());
    if (url == null) {
      throw new ProtocolException("That is not an address.");
    }
    boolean isOurs = isEqual(url.pathSegments().get(0), token);
    boolean isLetIn =
        isOurs
            || host != null
            || (!isPath && isKnown)
            || (!isPath
                && isEqual(
                    head.headers().get("Proxy-Authorization"),
                    okhttp3.Credentials.basic("iagent", token)));
    byte[] body = link.readBody(head, isLetIn ? MAX_BYTES : 0).orElse(null);
    if (!isLetIn && isPath) {
      refuse(
          head,
          url,
          401,
          "That address lacks this kernel's token. Use the one in OPENAI_BASE_URL.",
          link);
    } else if (!isLetIn) {
      link.refuse(
          407, "That is not this kernel's token.", "Proxy-Authenticate", "Basic realm=\"iagent\"");
    } else if (body == null) {
      refuse(head, url, 413, "The request is over 32 MB. Send less.", link);
    } else if (isConnect) {
      connect(url, link, client);
    } else if (isOurs && !isOn.getAsBoolean()) {
      refuse(head, url, 403, "The gateway is off. Run %config gateway=on.", link);
    } else if (isOurs || isForModel(head, url, body)) {
      askModel(
          head, isOurs ? url.newBuilder().removePathSegment(0).build() : url, body, link, client);
    } else {
      passOn(head, url, body, link, client);
    }
  }

  /** A host's traffic is opened only if there may be something in it to answer or to keep. */
  private void connect(HttpUrl url, HttpLink link, Client client) throws IOException {
    boolean opens =
        (isOn.getAsBoolean() && Services.isProvider(url))
            || (outside.web().isReplaying() && Services.takesTelemetry(url))
            || (outside.web().isInUse() && client.isUsers().getAsBoolean());
    if (!opens) {
      outside.tunnel(url, link, client);
      return;
    }
    link.start(200, "Connected", Headers.of());
    HttpLink inner = link.inside(() -> authority.get().socketsFor(url.host()));
    converse(
        inner,
        url.newBuilder().scheme(inner.equals(link) ? "http" : "https").port(url.port()).build(),
        /* isKnown= */ true,
        client);
    inner.close();
  }

  /**
   * Other services have routes such as /messages too, which name no model, and embeddings of their
   * own.
   */
  private boolean isForModel(Head head, HttpUrl url, byte[] body) {
    return isOn.getAsBoolean()
        && Gateway.serves(head.method(), url.encodedPath())
        && (Services.isProvider(url)
            || (!url.encodedPath().endsWith("/embeddings")
                && Json.parseOrMissing(new String(body, UTF_8)).has("model")));
  }

  private void passOn(Head head, HttpUrl url, byte[] body, HttpLink link, Client client)
      throws IOException {
    boolean isBare = Set.of("GET", "HEAD").contains(head.method());
    if (isBare && body.length > 0) {
      link.refuse(501, "iagent cannot pass on a GET that has a body. Use POST.");
      return;
    }
    Request request =
        new Request.Builder()
            .url(url)
            .headers(head.headers())
            .method(head.method(), isBare ? null : RequestBody.create(body))
            .build();
    // Drop telemetry under replay, and to a provider that the notebook's model is answering for.
    if (Services.isTelemetry(request)
        && (outside.web().isReplaying() || (isOn.getAsBoolean() && Services.isProvider(url)))) {
      link.send(
          200, "Dropped", Headers.of("Content-Type", "application/json"), "{}".getBytes(UTF_8));
    } else {
      outside.fetch(request, body, link, client);
    }
  }

  private void askModel(Head head, HttpUrl url, byte[] body, HttpLink link, Client client)
      throws IOException {
    ObjectNode request = describe(head, url).put("body", new String(body, UTF_8));
    var reply = new ModelReply(link);
    try {
      client.model().accept(request, reply);
    } catch (IagentException e) {
      if (!reply.hasBegun()) {
        gateway.refuse(request, 400, e.getMessage(), reply);
      }
    }
    reply.end();
  }

  private void refuse(Head head, HttpUrl url, int status, String message, HttpLink link) {
    gateway.refuse(describe(head, url), status, message, new ModelReply(link));
  }

  private static ObjectNode describe(Head head, HttpUrl url) {
    String query = url.encodedQuery() == null ? "" : "?" + url.encodedQuery();
    ObjectNode request =
        Json.object().put("method", head.method()).put("path", url.encodedPath() + query);
    ObjectNode headers = request.putObject("headers");
    head.headers().toMultimap().forEach((name, values) -> headers.put(name, values.get(0)));
    return request;
  }

  private static boolean isEqual(@Nullable String given, String own) {
    return given != null && MessageDigest.isEqual(given.getBytes(UTF_8), own.getBytes(UTF_8));
  }
}
