package dev.iagent.front.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.iagent.util.Json;
import io.github.spencerpark.jupyter.messages.HMACGenerator;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;
import org.zeromq.ZMsg;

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
  private static final String JAVA_CELL =
      """
      %%java
      int n = 2;
      record City(String name, int people) {}
      @Tool("Counts.") int count(String word) { return word.length(); }
      for (var city : List.of(new City("Lima", n))) System.out.println("In " + city);
      Stream.of(1, 2).map(each -> each + n).toList()
      """;
  private static final String CONNECTION = "connection.json";
  private static final String HOST = "127.0.0.1";
  private static final String KEY = UUID.randomUUID().toString();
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
    JsonNode connection = newConnection();
    Files.writeString(Path.of(CONNECTION), connection.toString());
    new Thread(() -> play(connection)).start();
    Main.main(new String[] {"kernel", CONNECTION});
  }

  private static JsonNode newConnection() throws IOException {
    ObjectNode connection = Json.object().put("transport", "tcp").put("ip", HOST);
    connection.put("signature_scheme", "hmac-sha256").put("key", KEY);
    var held = new ArrayList<ServerSocket>();
    for (String channel : List.of("shell", "iopub", "stdin", "control", "hb")) {
      var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
      held.add(free);
      connection.put(channel + "_port", free.getLocalPort());
    }
    for (ServerSocket socket : held) {
      socket.close();
    }
    return connection;
  }

  /** As a Jupyter client, runs the cells, none of which may fail, and shuts the kernel down. */
  private static void play(JsonNode connection) {
    try (var zmq = new ZContext()) {
      ZMQ.Socket iopub = zmq.createSocket(SocketType.SUB);
      iopub.connect("tcp://" + HOST + ":" + connection.path("iopub_port"));
      iopub.subscribe("");
      ZMQ.Socket shell = zmq.createSocket(SocketType.DEALER);
      shell.connect("tcp://" + HOST + ":" + connection.path("shell_port"));
      ask(shell, "kernel_info_request", Json.object());
      if (ModuleLayer.boot().findModule("jdk.jshell").isPresent()) {
        ask(shell, "execute_request", Json.object().put("code", JAVA_CELL));
      }
      for (String cell : CELLS) {
        ask(shell, "execute_request", Json.object().put("code", cell));
      }
      ask(shell, "shutdown_request", Json.object());
    } catch (GeneralSecurityException | RuntimeException e) {
      System.getLogger("dev.iagent").log(Level.ERROR, "The training run failed.", e);
      System.exit(1);
    }
  }

  private static void ask(ZMQ.Socket shell, String type, JsonNode content)
      throws GeneralSecurityException {
    ObjectNode header = Json.object().put("msg_type", type).put("version", "5.3");
    header.put("date", Instant.now().toString());
    List.of("msg_id", "session", "username").forEach(field -> header.put(field, "training run"));
    byte[][] parts =
        Stream.of(header, "{}", "{}", content)
            .map(part -> part.toString().getBytes(UTF_8))
            .toArray(byte[][]::new);
    String signature = new HMACGenerator("hmac-sha256", KEY).calculateSignature(parts);
    ZMsg message = ZMsg.newStringMsg("<IDS|MSG>", signature);
    Stream.of(parts).forEach(message::add);
    message.send(shell);
    String reply = ZMsg.recvMsg(shell).getLast().getString(UTF_8);
    if (!reply.contains("\"status\":\"ok\"")) {
      throw new IllegalStateException(reply);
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
