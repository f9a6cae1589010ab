package dev.iagent.model.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.model.api.Gateway;
import dev.iagent.model.replay.NewRecording;
import dev.iagent.model.replay.RecordedWeb;
import dev.iagent.model.replay.Recordings;
import dev.iagent.util.Credentials;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.net.Network;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import mockwebserver3.SocketEffect;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Speaks to the listener by hand. The only other server is a mock on loopback. */
class GatewayServerTest {
  private final List<Text> notices = new CopyOnWriteArrayList<>();
  private final Recordings recordings = new Recordings();
  private final MockWebServer site = new MockWebServer();
  private final Network network = new Network(any -> Optional.empty(), Path::of);
  private final GatewayServer server =
      new GatewayServer(
          new Gateway(new Secrets()),
          () -> true,
          new Outside(() -> true, network, network, new RecordedWeb(recordings, new Secrets())));
  private final LoopbackPort port =
      server.listen(
          new Client(
              (request, parts) ->
                  parts.accept(
                      Json.object()
                          .put("status", 200)
                          .put("kind", "application/json")
                          .put("text", "The model")),
              () -> true,
              notices::add,
              miss -> {}));

  @BeforeEach
  void start() throws IOException {
    site.start(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0);
  }

  @AfterEach
  void stop() throws IOException {
    port.close();
    site.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      GET /v1/models HTTP/1.1;Authorization: Bearer TOKEN;;           | 401 | lacks this kernel's token
      GET http://SITE/ HTTP/1.1;;                                     | 407 | not this kernel's token
      CONNECT SITE HTTP/1.1;Proxy-Authorization: Basic eDp5;;         | 407 | not this kernel's token
      GET /TOKEN/v1/models HTTP/1.1;;                                 | 200 | The model
      POST http://SITE/v1/messages HTTP/1.1;LOGIN;Content-Length: 12;;{"model":""} | 200 | The model
      Hello;;                                                         | 400 | not HTTP/1.1
      POST /TOKEN/v1/messages HTTP/1.1;Content-Length: -1;;           | 400 | not a number
      GET http://SITE/ HTTP/1.1;LOGIN;Content-Length: 1;;x            | 501 | GET that has a body
      """)
  void itAnswersByItself(String request, int status, String words) throws IOException {
    assertThat(send(request)).startsWith("HTTP/1.1 " + status).contains(words);
    assertThat(site.getRequestCount()).isZero();
  }

  @Test
  void anotherServicesRequestGoesOnWithoutTheTokenOrAStandIn() throws Exception {
    site.enqueue(new MockResponse.Builder().chunkedBody("Posted", 99).build());
    String reply =
        send(
            "POST http://SITE/messages HTTP/1.1;LOGIN;Authorization: Bearer "
                + Credentials.STAND_IN
                + ";Content-Length: 2;;{}");

    assertThat(reply).endsWith("6\r\nPosted\r\n0\r\n\r\n");
    RecordedRequest seen = site.takeRequest();
    assertThat(seen.getBody().utf8()).isEqualTo("{}");
    assertThat(seen.getHeaders().toString()).doesNotContain("Authorization");
  }

  @Test
  void theUserHearsOfAStandInThatIsRefused() throws Exception {
    site.enqueue(new MockResponse.Builder().code(401).build());
    String reply =
        send(
            "POST http://SITE/v1/embeddings HTTP/1.1;LOGIN;X-Api-Key: "
                + Credentials.STAND_IN
                + ";Content-Length: 12;;{\"model\":\"\"}");

    assertThat(reply).startsWith("HTTP/1.1 401");
    assertThat(site.takeRequest().getHeaders().get("X-Api-Key")).isNull();
    assertThat(notices).singleElement().asString().contains("only a stand-in");
  }

  @Test
  void theUserHearsOfAPageThatBreaksOff(@TempDir Path folder) throws IOException {
    recordings.recordWith(new NewRecording("r", folder.resolve("r"), new Secrets()).withWeb(true));
    site.enqueue(
        new MockResponse.Builder()
            .body("Half of it")
            .onResponseBody(SocketEffect.ShutdownConnection.INSTANCE)
            .build());

    assertThat(send("GET http://SITE/ HTTP/1.1;LOGIN;;")).isEmpty();
    assertThat(notices).singleElement().asString().contains("broke off");
    assertThat(folder).isEmptyDirectory();
  }

  private String send(String request) throws IOException {
    String bytes =
        request
            .replace(
                "LOGIN",
                "Proxy-Authorization: " + okhttp3.Credentials.basic("iagent", server.token))
            .replace("TOKEN", server.token)
            .replace("SITE", "127.0.0.1:" + site.getPort())
            .replace(";", "\r\n");
    try (var socket =
        new Socket(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port.number())) {
      socket.getOutputStream().write(bytes.getBytes(UTF_8));
      socket.shutdownOutput();
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
