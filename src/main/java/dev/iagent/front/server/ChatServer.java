package dev.iagent.front.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.iagent.agent.Person;
import dev.iagent.agent.RunReport;
import dev.iagent.cell.CellRunner;
import dev.iagent.cell.render.ReportJson;
import dev.iagent.cell.render.Screen;
import dev.iagent.front.server.Gate.RefusedException;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The server of {@code iagent serve}. */
public final class ChatServer implements AutoCloseable {
  private static final int SECONDS_TO_STOP = 3;

  // The JDK's server takes its limits only as system properties.
  private static final Map<String, Integer> LIMITS =
      Map.of(
          "jdk.httpserver.maxConnections", 128,
          "sun.net.httpserver.maxReqTime", 2 * ChatRequest.SECONDS_TO_SEND,
          // A client that is cut off while it sends may never read why it was refused.
          "sun.net.httpserver.drainAmount", 16_000_000);

  private final HttpServer http;
  private final String host;
  private final String token;
  private final Screen screen;
  private final Conversations conversations;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Cancellation shutdown = new Cancellation();

  private record Response(int status, JsonNode body) {
    static Response error(IagentException cause) {
      int status = cause instanceof RefusedException refused ? refused.status : 500;
      return new Response(status, Json.object().set("error", ReportJson.error(cause)));
    }
  }

  /**
   * Starts to listen.
   *
   * @param notebooks makes one for each conversation
   * @param screen takes the traces of all tasks
   */
  public ChatServer(
      String host, int port, String token, Supplier<CellRunner> notebooks, Screen screen) {
    this.http = bind(host, port);
    this.host = host;
    this.token = token;
    this.screen = screen;
    this.conversations = new Conversations(notebooks);
    http.createContext("/", this::handle);
    http.setExecutor(threads);
    http.start();
  }

  public String url() {
    String name = host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
    return "http://" + name + ":" + http.getAddress().getPort() + "/chat";
  }

  public boolean isLoopback() {
    return http.getAddress().getAddress().isLoopbackAddress();
  }

  /** Stops the tasks, gives their clients a moment to hear of it, and ends every process. */
  @Override
  public void close() {
    shutdown.cancel();
    threads.shutdown();
    try (conversations) {
      threads.awaitTermination(SECONDS_TO_STOP, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      http.stop(0);
    }
  }

  /** Answers one request, always in JSON. */
  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Response response = respond(exchange);
      byte[] body = (response.body() + "\n").getBytes(StandardCharsets.UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "application/json; charset=utf-8");
      exchange.getResponseHeaders().set("Connection", "close");
      if (exchange.getRequestMethod().equals("HEAD")) {
        exchange.sendResponseHeaders(response.status(), -1);
      } else {
        exchange.sendResponseHeaders(response.status(), body.length);
        exchange.getResponseBody().write(body);
        exchange.getResponseBody().flush(); // Closing first waits for the rest of the request.
      }
    }
  }

  private Response respond(HttpExchange exchange) {
    try {
      Gate.check(exchange, host, token);
      return run(ChatRequest.read(exchange.getRequestBody(), threads));
    } catch (IagentException e) {
      return Response.error(e);
    } catch (RuntimeException e) {
      System.getLogger(ChatServer.class.getName()).log(Level.ERROR, "A request failed.", e);
      return Response.error(
          new RefusedException(500, "iagent failed unexpectedly.", "See the server's output."));
    }
  }

  private Response run(ChatRequest request) {
    Conversations.Claim claim = conversations.claim(request.conversationId());
    var stop = new Cancellation();
    try (var unused = shutdown.onCancel(stop::cancel)) {
      RunReport report = claim.notebook().runTask(request.message(), screen, Person.NOBODY, stop);
      if (report.failure() != null && shutdown.isCancelled()) {
        throw RefusedException.stopping();
      }
      return new Response(
          report.failure() == null ? 200 : 500,
          ReportJson.of(report).put(ChatRequest.CONVERSATION_ID, claim.id()));
    } finally {
      conversations.release(claim);
    }
  }

  private static HttpServer bind(String host, int port) {
    LIMITS.forEach((name, value) -> System.setProperty(name, value.toString()));
    try {
      return HttpServer.create(new InetSocketAddress(host, port), 0);
    } catch (IOException e) {
      throw new IagentException(
          "Could not listen on {0} port {1}: {2}.",
          "Choose another with --port or --host.", host, port, IagentException.reason(e));
    }
  }
}
