package dev.iagent.model.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.iagent.model.api.Gateway;
import dev.iagent.model.replay.PageFetch;
import dev.iagent.model.replay.RecordedWeb;
import dev.iagent.util.Credentials;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.util.net.Network;
import dev.iagent.util.net.NetworkFailure;
import dev.iagent.util.net.ProxyServer;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okio.Buffer;
import okio.Okio;
import org.jspecify.annotations.Nullable;

/**
 * Passes code's requests on to other servers, or answers them from a recording.
 *
 * @param isOnline the setting network
 * @param network the user's proxy and certificates
 * @param networkOfModels the same as a child process has them, and so with no password
 */
public record Outside(
    BooleanSupplier isOnline, Network network, Network networkOfModels, RecordedWeb web) {
  private static final int NOT_RECORDED = 424;
  private static final String OFFLINE = "The setting network is off.";
  private static final List<String> OF_ONE_CONNECTION =
      List.of(
          "Connection",
          "Expect",
          "Keep-Alive",
          "Proxy-Authorization",
          "Proxy-Connection",
          "TE",
          "Transfer-Encoding");

  /** Answers a CONNECT, and sees nothing of what passes. */
  void tunnel(HttpUrl url, HttpLink link, Client client) throws IOException {
    if (!isOnline.getAsBoolean()) {
      link.refuse(403, OFFLINE);
      return;
    }
    Socket far;
    try {
      far = networkFor(url, client).connect(url);
    } catch (IOException | IagentException e) {
      link.refuse(502, explain(e, url));
      return;
    }
    try (far) {
      link.start(200, "Connected", Headers.of());
      link.join(far.getInputStream(), far.getOutputStream(), () -> Io.closeQuietly(far));
    }
  }

  /** Answers a request from the recording, or else from its server. */
  void fetch(Request request, byte[] body, HttpLink link, Client client) throws IOException {
    boolean counts =
        web.isInUse()
            && !isWebSocket(request.headers())
            && !Services.isDownload(request)
            && !Services.isTelemetry(request)
            && client.isUsers().getAsBoolean();
    PageFetch fetch = counts ? new PageFetch(web, request, body) : null;
    Optional<PageFetch.Page> recorded;
    try {
      recorded =
          fetch == null
              ? Optional.empty()
              : fetch.recorded(isOnline.getAsBoolean(), client.notice());
    } catch (IagentException miss) {
      boolean isForModel =
          Services.isProvider(request.url())
              && Gateway.serves(request.method(), request.url().encodedPath());
      IagentException told =
          isForModel
              ? new IagentException(
                  "{0} is a model's address, and the gateway is off.",
                  "Run %config gateway=on.", request.url().host())
              : miss;
      client.onMiss().accept(told);
      link.refuse(NOT_RECORDED, told.getMessage());
      return;
    }
    if (recorded.isPresent()) {
      link.send(
          recorded.get().status(), "Replayed", recorded.get().headers(), recorded.get().body());
    } else if (isOnline.getAsBoolean()) {
      forward(request, web.isKeeping() ? fetch : null, link, client);
    } else {
      link.refuse(403, OFFLINE);
    }
  }

  private void forward(Request request, @Nullable PageFetch keeper, HttpLink link, Client client)
      throws IOException {
    Request.Builder onward = request.newBuilder().headers(passedOn(request.headers()));

    // Hugging Face's hub refuses even public files to a false token.
    List<String> standIns =
        request.headers().names().stream()
            .filter(name -> String.valueOf(request.header(name)).endsWith(Credentials.STAND_IN))
            .toList();
    standIns.forEach(onward::removeHeader);
    if (keeper != null) {
      // So that the page comes whole and unpacked, whatever this computer has cached.
      Stream.of("Accept-Encoding", "If-None-Match", "If-Modified-Since")
          .forEach(onward::removeHeader);
    }
    Response response;
    try {
      OkHttpClient.Builder http = networkFor(request.url(), client).clientFor(request.url());
      if (isWebSocket(request.headers())) {
        http.protocols(List.of(Protocol.HTTP_1_1));
      }
      response =
          http.readTimeout(Duration.ofMinutes(10))
              .writeTimeout(Duration.ofMinutes(10))
              .build()
              .newCall(onward.build())
              .execute();
    } catch (IOException | IagentException e) {
      // The full reason may name the user's proxy.
      byte[] kept = ("The connection to " + request.url().host() + " failed.").getBytes(UTF_8);
      if (keeper != null) {
        keeper.keep(new PageFetch.Page(502, Headers.of("Content-Type", "text/plain"), kept));
      }
      link.refuse(502, explain(e, request.url()));
      return;
    }
    if (Set.of(400, 401, 403).contains(response.code())
        && (!standIns.isEmpty() || request.url().toString().contains(Credentials.STAND_IN))) {
      client
          .notice()
          .accept(
              Text.of(
                  "{0} refused a request that had only a stand-in for a key. Name your own in the setting share_keys.",
                  request.url().host()));
    }
    try (response) {
      passBack(response, keeper, link);
    } catch (IOException e) {
      if (keeper != null) {
        client
            .notice()
            .accept(
                Text.of(
                    "A page from {0} broke off, so it was not recorded.", request.url().host()));
      }
      link.close();
    }
  }

  /**
   * Sends a body on as it comes. It is kept before its end is sent, as the program may then exit.
   */
  private static void passBack(Response response, @Nullable PageFetch keeper, HttpLink link)
      throws IOException {
    Headers headers = passedOn(response.headers());
    okio.Socket upgraded = response.socket();
    if (upgraded != null) {
      link.start(response.code(), response.message(), headers);
      link.join(
          Okio.buffer(upgraded.getSource()).inputStream(),
          Okio.buffer(upgraded.getSink()).outputStream(),
          upgraded::cancel);
      return;
    }
    boolean isBare =
        response.request().method().equals("HEAD") || Set.of(204, 304).contains(response.code());
    long length = isBare ? 0 : response.body().contentLength();
    if (length >= 0 && length <= PageFetch.MAX_BYTES && (keeper != null || isBare)) {
      var page = new PageFetch.Page(response.code(), headers, response.body().bytes());
      Optional.ofNullable(keeper).ifPresent(to -> to.keep(page));
      link.start(
          response.code(),
          response.message(),
          isBare ? headers : headers.newBuilder().set("Content-Length", "" + length).build());
      link.sendBytes(page.body());
      return;
    }
    Headers.Builder framed = headers.newBuilder();
    link.start(
        response.code(),
        response.message(),
        (length < 0
                ? framed.set("Transfer-Encoding", "chunked")
                : framed.set("Content-Length", "" + length))
            .build());
    var kept = new Buffer();
    var piece = new Buffer();
    PageFetch wanting = keeper;
    while (response.body().source().read(piece, 1 << 16) >= 0) {
      byte[] bytes = piece.readByteArray();
      if (wanting != null && Math.max(length, kept.write(bytes).size()) > PageFetch.MAX_BYTES) {
        wanting.keepAsTooLarge();
        wanting = null;
      }
      if (length < 0) {
        link.sendChunk(bytes);
      } else {
        link.sendBytes(bytes);
      }
    }
    if (wanting != null) {
      wanting.keep(new PageFetch.Page(response.code(), headers, kept.readByteArray()));
    }
    if (length < 0) {
      link.sendChunk(new byte[0]);
    }
  }

  private Network networkFor(HttpUrl url, Client client) {
    boolean hasPassword = network.proxyFor(url).map(ProxyServer::authorization).isPresent();
    return hasPassword && !client.isUsers().getAsBoolean() ? networkOfModels : network;
  }

  private static Headers passedOn(Headers headers) {
    Headers.Builder rest = headers.newBuilder();
    OF_ONE_CONNECTION.forEach(rest::removeAll);
    return (isWebSocket(headers) ? rest.set("Connection", "upgrade") : rest.removeAll("Upgrade"))
        .build();
  }

  private static boolean isWebSocket(Headers headers) {
    return "websocket".equalsIgnoreCase(headers.get("Upgrade"));
  }

  // Any other exception's own message can quote the server, which can quote a key.
  private static String explain(Exception e, HttpUrl url) {
    return e instanceof NetworkFailure || e instanceof IagentException
        ? String.valueOf(e.getMessage())
        : "The connection to " + url.host() + " failed (" + e.getClass().getSimpleName() + ").";
  }
}
