package dev.iagent.front.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import okhttp3.OkHttpClient;

/**
 * Plays a short lesson on a real kernel, in the current folder, so that the JVM can list the
 * classes that a lesson needs. Its model is two canned replies on loopback.
 */
final class TrainingRun {
  private static final List<String> CELLS =
      List.of(
          "%workspace --temp",
          "%record lesson.jsonl",
          "Write a file.",
          "%record off\n%reset\n%replay lesson.jsonl",
          "Write a file.",
          "%tool read_file path=a.py\n%tool edit_file path=a.py old_str=1 new_str=2\n!echo\n%tool ls",
          "%note A note\n%note --search note",
          "%set name value\n%check contains Done\n%usage\n%history\n%help");
  private static final String CONNECTION = "connection.json";
  private static final String CALL =
      """
      {"tool_calls": [{"id": "1", "function": {"name": "write_file", \
      "arguments": "{\\"path\\": \\"a.py\\", \\"content\\": \\"a = 1\\"}"}}]}\
      """;
  private static final String ANSWER = "{\"content\": \"**Done**: `a.py`\\n\\n- a list\"}";

  private TrainingRun() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Files.writeString(
        Path.of("iagent.yaml"), "model: training run\nbase_url: http://127.0.0.1:" + startModel());
    new OkHttpClient().sslSocketFactory(); // Hosted models need TLS, which the canned one does not.
    var client = new TrainingClient(Path.of(CONNECTION));
    new Thread(() -> play(client)).start();
    Main.main(new String[] {"kernel", CONNECTION});
  }

  private static void play(TrainingClient client) {
    try {
      client.play(CELLS);
    } catch (GeneralSecurityException | RuntimeException e) {
      System.getLogger("dev.iagent").log(Level.ERROR, "The training run failed.", e);
      System.exit(1);
    }
  }

  private static int startModel() throws IOException {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", TrainingRun::reply);
    server.start();
    return server.getAddress().getPort();
  }

  private static void reply(HttpExchange exchange) throws IOException {
    try (exchange) {
      boolean hasCalled =
          new String(exchange.getRequestBody().readAllBytes(), UTF_8).contains("tool_call_id");
      String event =
          "data: {\"choices\": [{\"delta\": %s, \"finish_reason\": \"stop\"}]}\n\n"
              .formatted(hasCalled ? ANSWER : CALL);
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(event.getBytes(UTF_8));
    }
  }
}
