package dev.iagent.cell;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An MCP server on HTTP that moves, restarts or wants a sign-in. */
class McpAddressTest extends KernelFixture {
  private final MockWebServer server = new MockWebServer();
  private final List<String> calls = new CopyOnWriteArrayList<>();
  private volatile String session = "first";

  @BeforeEach
  void listen() throws IOException {
    server.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            return answer(request).build();
          }
        });
    server.start(InetAddress.getLoopbackAddress(), 0);
  }

  @AfterEach
  void stop() {
    agent.close();
    server.close();
  }

  private MockResponse.Builder answer(RecordedRequest request) {
    var response = new MockResponse.Builder();
    return switch (request.getTarget()) {
      case "/mcp" -> response.code(307).addHeader("Location", "/mcp/");
      case "/loop" -> response.code(308).addHeader("Location", "/loop");
      case "/away" -> response.code(307).addHeader("Location", model.url() + "?token=sesame");
      case "/oauth" ->
          response.code(401).addHeader("WWW-Authenticate", "Bearer resource_metadata=\"/about\"");
      default -> request.getMethod().equals("POST") ? reply(request) : response.code(405);
    };
  }

  private MockResponse.Builder reply(RecordedRequest request) {
    var response = new MockResponse.Builder();
    JsonNode message = Json.parseOrMissing(request.getBody().utf8());
    String method = message.path("method").asText();
    if (!method.equals("initialize")
        && !session.equals(request.getHeaders().get("Mcp-Session-Id"))) {
      return response.code(404);
    }
    if (method.equals("tools/call")) {
      calls.add(session + " " + request.getHeaders().get("Authorization"));
    }
    String result =
        switch (method) {
          case "initialize" -> "{'protocolVersion':'2025-11-25','capabilities':{'tools':{}}}";
          case "tools/list" -> "{'tools':[{'name':'knock','inputSchema':{'type':'object'}}]}";
          default -> "{'content':[{'type':'text','text':'Come in'}]}";
        };
    String body = "{'jsonrpc':'2.0','id':" + message.get("id") + ",'result':" + result + "}";
    return message.has("id")
        ? response.addHeader("Mcp-Session-Id", session).body(body.replace('\'', '"'))
        : response.code(202);
  }

  private String connect(String path, String headers) {
    String entry = "{'mcpServers':{'s':{'url':'http://127.0.0.1:%d%s','headers':{%s}}}}";
    write("mcp.json", entry.formatted(server.getPort(), path, headers).replace('\'', '"'));
    return agent.answering("%mcp", "yes").text();
  }

  @Test
  void aMoveOnTheSameServerIsFollowedAndARestartCostsNoCall() {
    connect("/mcp", "'Authorization':'Bearer k'");
    assertThat(agent.ok("%tool knock").text()).contains("Come in");
    session = "second";
    assertThat(agent.ok("%tool knock").text()).contains("Come in");
    assertThat(calls).containsExactly("first Bearer k", "second Bearer k");
  }

  @Test
  void aMoveElsewhereOrInACircleIsNamed() {
    assertThat(connect("/away", ""))
        .contains("redirects to " + model.url())
        .doesNotContain("sesame");
    assertThat(model.requests()).isEmpty();
    assertThat(connect("/loop", "")).contains("redirects to", "308");
  }

  @Test
  void aSignInIsToldFromAWrongKey() {
    assertThat(connect("/oauth", "")).contains("OAuth").doesNotContain("Check the key");
    assertThat(connect("/oauth", "'Authorization':'Bearer k'")).contains("Check the key");
  }
}
