package dev.iagent.model.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.iagent.util.Io;
import dev.iagent.util.Json;
import dev.iagent.util.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Locale;
import java.util.concurrent.Executors;

/** A socket on loopback for a {@link Gateway}, so that any program can reach it. */
public final class GatewayServer implements AutoCloseable {
  public static final int MAX_BYTES = 32_000_000;

  private final Gateway gateway;
  private final Gateway.Backend backend;
  private final HttpServer http;

  public GatewayServer(Gateway gateway, Gateway.Backend backend) {
    this.gateway = gateway;
    this.backend = backend;
    // Else each reply's body waits 40 ms for its head to be acknowledged.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    http = Io.get("listen on loopback", () -> HttpServer.create(address, 1_000));
    http.createContext("/", this::handle);
    http.setExecutor(Executors.newCachedThreadPool(work -> Threads.unstarted("gateway", work)));
    http.start();
  }

  public String origin() {
    return "http://127.0.0.1:" + http.getAddress().getPort();
  }

  @Override
  public void close() {
    http.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      ObjectNode request =
          Json.object()
              .put("method", exchange.getRequestMethod())
              .put("path", exchange.getRequestURI().toString());
      ObjectNode headers = request.putObject("headers");
      exchange
          .getRequestHeaders()
          .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
      byte[] body = exchange.getRequestBody().readNBytes(MAX_BYTES + 1);
      // A client that is cut off while it sends would never read why it was refused.
      exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
      request.put("body", body.length > MAX_BYTES ? null : new String(body, UTF_8));
      gateway.serve(request, backend, part -> send(part, exchange));
    }
  }

  private static void send(JsonNode part, HttpExchange exchange) {
    byte[] bytes = part.path("text").asText().getBytes(UTF_8);
    try {
      if (exchange.getResponseCode() < 0) {
        String kind = part.path("kind").asText();
        exchange.getResponseHeaders().set("Content-Type", kind);
        exchange.sendResponseHeaders(
            part.path("status").asInt(), kind.equals("application/json") ? bytes.length : 0);
      }
      exchange.getResponseBody().write(bytes);
      exchange.getResponseBody().flush();
    } catch (IOException e) {
      // The client has gone. The reply is paid for, so it is still read to its end and recorded.
    }
  }
}
