package dev.iagent.model.http;

import static dev.iagent.model.http.FakeProvider.connect;
import static dev.iagent.model.http.FakeProvider.delta;
import static dev.iagent.model.http.FakeProvider.error;
import static dev.iagent.model.http.FakeProvider.json;
import static dev.iagent.model.http.FakeProvider.ok;
import static dev.iagent.model.http.FakeProvider.stream;
import static dev.iagent.model.http.FakeProvider.variables;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.iagent.agent.ContextOverflowException;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Request;
import dev.iagent.util.CancelledException;
import dev.iagent.util.IagentException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import mockwebserver3.MockResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailuresTest {
  private static final Message HI = new Message.User("Hi");

  private final FakeProvider provider = new FakeProvider();

  @AfterEach
  void stop() {
    provider.close();
  }

  private void assertFailsAtOnce(MockResponse.Builder answer, String words) {
    provider.answer(answer);
    assertThatThrownBy(() -> provider.ask(provider.vendor("deepseek"), HI))
        .isInstanceOf(IagentException.class)
        .hasMessageContaining(words)
        .hasMessageNotContaining("sk-test");
    assertThat(provider.requests).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          401 | {'error':{'message':'Bad: sk-test***789'}}                            | key in DEEPSEEK_API_KEY (HTTP 401)
          400 | [{'error':{'code':400,'message':'API key not valid.'}}]               | key in DEEPSEEK_API_KEY
          400 | {'error':'Incorrect API key provided.'}                               | key in DEEPSEEK_API_KEY
          403 | {'error':{'message':'No access for sk-test-0123456789'}}              | No access for [key hidden]
          429 | {'error':{'type':'insufficient_quota','message':'Pay.'}}              | out of credit
          429 | {'error':{'details':{'error_code':'enforced_spend_limit_reached'}}}   | out of credit
          402 | {'error':{'message':'Pay.'}}                                          | out of credit
          429 | {'error':{'message':'No deployments available - crossed budget'}}     | out of credit
          500 | {'error':{'message':'insufficient balance (1008)'}}                   | out of credit
          200 | {'base_resp':{'status_code':1008,'status_msg':'Pay.'}}                | out of credit
          429 | [{'error':{'details':[{'violations':[{'quotaId':'RequestsPerDayPerModel'}]}]}}] | out of credit or quota
          413 | {'error':{'message':'Request too large for m on tokens per minute'}}  | may send in a minute
          400 | {'error':{'message':'max_tokens must be at most 8192'}}               | Set max_tokens
          200 | data: {'choices':[{'finish_reason':'content_filter: RECITATION'}]}    | content filter
          404 | {'error':{'message':'model x not found, try pulling it first'}}       | no model called deepseek-flash
          400 | {'error':{'message':'Model Not Exist'}}                               | no model called deepseek-flash
          404 |                                                                       | Check base_url
          200 | <html><title>Sign in</title></html>                                   | not in the chat protocol: Sign in.
          200 | data: {'choices':[{'finish_reason':'content_filter'}]}                | content filter
          """)
  void errorsThatAreNotRetried(int status, String body, String words) {
    assertFailsAtOnce(error(status, body == null ? "" : body), words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          400 | {'error':{'code':'context_length_exceeded','message':'No.'}}
          400 | {'error':{'message':'prompt is too long: 9 tokens > 8 maximum'}}
          400 | {'object':'error','message':'The maximum context length is 8 tokens.'}
          400 | {'error':{'type':'exceed_context_size_error','message':'No.'}}
          500 | {'error':{'message':'Context size has been exceeded.'}}
          400 | [{'error':{'message':'The input token count (9) exceeds the maximum.'}}]
          400 | {'error':{'message':'invalid params, context window exceeds limit (2013)'}}
          400 | {'error':{'message':'The total length of all messages is too long.'}}
          413 | <html>Too large</html>
          200 | data: {'type':'response.failed','response':{'error':{'code':'context_length_exceeded'}}}
          """)
  void aPromptThatIsTooLong(int status, String body) {
    provider.answer(error(status, body));
    assertThatThrownBy(() -> provider.ask("chat")).isInstanceOf(ContextOverflowException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          chat      | 502 | <html><head><title>Bad Gateway</title></head></html>                     | (HTTP 502): Bad Gateway.
          chat      | 400 | {'error':{'code':'tool_use_failed','message':'Bad call'}}                | Bad call.
          chat      | 200 | data: {'choices':[{'finish_reason':'insufficient_system_resource'}]}     | gave up
          chat      | 200 | data: {'choices':[{'finish_reason':'function_call_filter: MALFORMED_FUNCTION_CALL'}]} | could not read
          chat      | 200 | data: {'choices':[{'del                                                  | cut off
          messages  | 200 | data: {'type':'error','error':{'type':'overloaded_error','message':'Busy'}} | Busy.
          responses | 200 | data: {'type':'error','code':'server_error','message':'Oops'}            | Oops.
          """)
  void errorsThatAreRetriedVisibly(String protocol, int status, String body, String words) {
    provider.answer(error(status, body).addHeader("retry-after-ms", 1)).answer(ok(protocol));
    assertThat(provider.ask(protocol).message().text()).isEqualTo("ok");
    assertThat(provider.notices()).singleElement().asString().contains(words, "(1 of 3)");
  }

  @Test
  void retriesWaitAsToldAndComeToAnEnd() {
    for (int i = 0; i < 5; i++) {
      provider.answer(error(429, "Slow down").addHeader("Retry-After", "0.1"));
    }
    assertThatThrownBy(() -> provider.ask("chat")).hasMessageContaining("rate limit");
    assertThat(provider.requests).hasSize(4);
    assertThat(provider.notices()).hasSize(3).allMatch(text -> text.contains("in 0.1 s"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[{'error':{'code':429,'details':[{},{'retryDelay':'12s'}]}}] | 12.0",
        "Slow down | [345]\\.\\d"
      })
  void aRateLimitWithNoHeaderIsWaitedOut(String body, String seconds) {
    provider.answer(error(429, body));
    Consumer<Event> stopAtTheNotice =
        event -> {
          provider.events.add(event);
          provider.cancellation.cancel();
        };
    var request = new Request("", List.of(HI), List.of());
    assertThatThrownBy(
            () -> provider.model("chat").reply(request, stopAtTheNotice, provider.cancellation))
        .isInstanceOf(CancelledException.class);
    assertThat(provider.notices())
        .singleElement()
        .asString()
        .containsPattern("in " + seconds + " s");
  }

  @Test
  void anUnknownReasonForAnEmptyReplyIsShown() {
    provider.answer(stream("{'choices':[{'finish_reason':'other: LANGUAGE'}]}")).ask("chat");
    assertThat(provider.notices())
        .containsExactly("The provider ended the reply with: other: LANGUAGE");
  }

  @Test
  void aVeryLongWaitIsLeftToTheUser() {
    var date = ZonedDateTime.now(ZoneOffset.UTC).plusMinutes(30).plusSeconds(50);
    String header = DateTimeFormatter.RFC_1123_DATE_TIME.format(date);
    assertFailsAtOnce(error(429, "").addHeader("Retry-After", header), "Wait 30 minutes");
  }

  @Test
  void theServerCanForbidARetry() {
    assertFailsAtOnce(error(500, "").addHeader("x-should-retry", "false"), "HTTP 500");
  }

  @Test
  void aRedirectIsNotFollowed() {
    assertFailsAtOnce(error(307, "").addHeader("Location", provider.url()), "redirects");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "da", "data: {'cho"})
  void aStreamCutAfterTextIsNotRetried(String rest) {
    assertFailsAtOnce(error(200, "data: " + delta("'content':'Hal'") + "\n\n" + rest), "cut off");
  }

  @Test
  void anOversizedEventIsRefused() {
    assertFailsAtOnce(stream("x".repeat(9 << 20)), "8 MB in one event");
  }

  @Test
  void anEndlessAnswerIsRefused() {
    String piece = delta("'content':'" + "x".repeat(2_100_000) + "'");
    assertFailsAtOnce(stream(piece, piece), "4,000,000 characters");
  }

  @Test
  void aRefusedConnectionIsNamedAndTheWaitCanBeCancelled() throws IOException {
    try (var unused = unlistenedPort()) {
      Model model = modelAt(unused.getLocalPort());
      var request = new Request("", List.of(HI), List.of());
      assertThatThrownBy(
              () ->
                  model.reply(
                      request,
                      event -> {
                        provider.events.add(event);
                        provider.cancellation.cancel();
                      },
                      provider.cancellation))
          .isInstanceOf(CancelledException.class);
      assertThat(provider.notices()).singleElement().asString().contains("127.0.0.1", "refused");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSilentServerIsLeftOnCancellation(boolean midStream) throws Exception {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var reply =
          CompletableFuture.runAsync(() -> provider.ask(modelAt(server.getLocalPort()), HI));
      try (Socket socket = server.accept()) {
        if (midStream) {
          send(socket, delta("'content':'a'"));
          await().until(() -> provider.events.contains(new Event.TextDelta("a")));
        }
        provider.cancellation.cancel();
        assertThatThrownBy(() -> reply.get(20, TimeUnit.SECONDS))
            .hasCauseInstanceOf(CancelledException.class);
      }
    }
  }

  @Test
  void aConnectionThatBreaksAfterTheModelHasStoppedLosesNothing() throws Exception {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var reply =
          CompletableFuture.supplyAsync(() -> provider.ask(modelAt(server.getLocalPort()), HI));
      try (Socket socket = server.accept()) {
        send(socket, "{'choices':[{'delta':{'content':'a'},'finish_reason':'stop'}]}");
        socket.shutdownOutput();
        assertThat(reply.get(20, TimeUnit.SECONDS).message().text()).isEqualTo("a");
      }
    }
  }

  /** Sends one event of a body that promises more. */
  private static void send(Socket socket, String event) throws IOException {
    String start = "HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\ndata: " + json(event) + "\n\n";
    socket.getOutputStream().write(start.getBytes(StandardCharsets.UTF_8));
  }

  /** Holds a port, so that no other program can answer on it. */
  private static Socket unlistenedPort() throws IOException {
    var socket = new Socket();
    socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    return socket;
  }

  private static Model modelAt(int port) {
    String url = "http://127.0.0.1:" + port;
    return connect(
        new ModelOptions("m", url, null, null, null, null, null, null, variables(), Map.of()));
  }
}
