package dev.iagent.model.http;

import static dev.iagent.model.http.FakeProvider.error;
import static dev.iagent.model.http.FakeProvider.ok;
import static dev.iagent.model.http.FakeProvider.stream;
import static dev.iagent.model.http.FakeProvider.variables;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolsRefusedException;
import dev.iagent.util.Text;
import java.util.List;
import java.util.Map;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Refusals that a changed request gets past. Each model here is a new run of one session. */
class RefusalsTest {
  private static final Message HI = new Message.User("Hi");
  private static final ToolCall CALL = new ToolCall("c1", "weather", "{}");
  private static final Message CALLED = new Message.Assistant("", "", List.of(CALL), null);

  private final FakeProvider provider = new FakeProvider();
  private final ModelClient client = FakeProvider.client();

  @AfterEach
  void stop() {
    provider.close();
  }

  private Model model(String url, String protocol, String thinking) {
    var options =
        new ModelOptions(
            "m", url, null, protocol, null, null, thinking, null, variables(), Map.of());
    return new RetryingModel(Endpoint.resolve(options).orElseThrow().connect(client));
  }

  private Model model() {
    return model(provider.url(), null, null);
  }

  private static Message picture(String base64) {
    var image = new Part.Image("image/png", base64);
    return new Message.Result(CALL, new ToolResult(true, Text.NONE, "Sun", List.of(image)));
  }

  private List<String> targets() {
    return provider.requests.stream().map(RecordedRequest::getTarget).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          400 | {'error':{'message':'messages[3]: unknown variant image_url, expected text'}}
          400 | {'error':{'message':'messages[3].content must be a string'}}
          404 | {'error':{'message':'No endpoints found that support image input'}}
          500 | {'error':{'message':'image input is not supported - hint: provide the mmproj'}}
          200 | data: {'error':{'code':400,'message':'m is not a multimodal model'}}
          """)
  void refusedImagesAreLeftOutFromThenOn(int status, String body) {
    provider.answer(error(status, body)).answer(ok("chat")).answer(ok("chat"));
    provider.ask(model(), HI, CALLED, picture("QQ=="));
    provider.ask(model(), HI, CALLED, picture("Qg=="));
    assertThat(provider.requests).hasSize(3);
    assertThat(provider.lastBody().toString()).doesNotContain("image_url");
    assertThat(provider.lastBody().at("/messages/3/content").asText())
        .isEqualTo("Sun\n" + PlainText.NO_IMAGE);
    assertThat(provider.notices()).containsExactly("m takes no images, so they are left out.");
  }

  @Test
  void oneBadImageDoesNotBarTheNext() {
    provider.answer(error(400, "Could not process image")).answer(ok("chat")).answer(ok("chat"));
    provider.ask(model(), HI, CALLED, picture("QQ=="));
    provider.ask(model(), HI, CALLED, picture("QQ=="), CALLED, picture("Qg=="));
    assertThat(provider.lastBody().findValuesAsText("url"))
        .containsExactly("data:image/png;base64,Qg==");
  }

  @Test
  void aGuessThatDoesNotHelpIsForgottenAndNotMentioned() {
    provider.answer(error(400, "No")).answer(error(400, "No")).answer(ok("chat"));
    assertThatThrownBy(() -> provider.ask(model(), HI, CALLED, picture("QQ==")))
        .hasMessageContaining("refused the request (HTTP 400): No.");
    provider.ask(model(), HI, CALLED, picture("QQ=="));
    assertThat(provider.lastBody().findValuesAsText("url")).hasSize(1);
    assertThat(provider.notices()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          400 | {'error':{'message':'library/gemma3:1b does not support tools'}}
          400 | {'message':'auto tool choice requires --enable-auto-tool-choice to be set'}
          400 | {'error':{'message':'Unrecognized request argument supplied: tools'}}
          400 | {'error':{'message':'Function calling is not enabled for this model'}}
          404 | {'error':{'message':'No endpoints found that support tool use.'}}
          500 | {'error':{'message':'tools param requires --jinja flag'}}
          """)
  void theRemedyForRefusedToolsWorksAfterEarlierCalls(int status, String body) {
    List<Message> past =
        List.of(HI, CALLED, new Message.Result(CALL, ToolResult.ok(Text.NONE, "Sun")), HI);
    provider.answer(error(status, body));
    assertThatThrownBy(() -> provider.ask(model(), past.toArray(Message[]::new)))
        .isInstanceOf(ToolsRefusedException.class)
        .hasMessageContaining("--tools none");
    provider.answer(error(status, body)).answer(ok("chat"));
    provider.ask(model(), new Request("", past, List.of()));
    assertThat(provider.lastBody().findValuesAsText("content"))
        .containsExactly("Hi\n\nThe tool weather was called with {}, and gave:\nSun\n\nHi");
  }

  @Test
  void aFirstRequestIsNotAdvisedToReset() {
    provider.answer(error(400, "No"));
    assertThatThrownBy(() -> provider.ask(model(), HI))
        .hasMessageContaining("--tools none")
        .hasMessageNotContaining("%reset");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /            | 404 | Not Found
          /            | 200 | {'error':'Unexpected endpoint or method. (POST /chat/completions)'}
          /            | 200 | <html><title>Chat</title></html>
          /v1/models   | 405 | {'detail':'Method Not Allowed'}
          /api/chat    | 404 | 404 page not found
          /api/v1/chat | 404 | Not Found
          /docs        | 404 | {'detail':'Not Found'}
          """)
  void anAddressFromAServersWindowLeadsToItsApi(String path, int status, String body) {
    String typed = provider.url().replace("/v1", path).replace("127.0.0.1", "0.0.0.0");
    provider.answer(error(status, body)).answer(ok("chat")).answer(ok("chat"));
    provider.ask(model(typed, null, null), HI);
    provider.ask(model(typed, null, null), HI);
    assertThat(targets()).hasSize(3).endsWith("/v1/chat/completions", "/v1/chat/completions");
    assertThat(provider.notices())
        .singleElement()
        .asString()
        .endsWith(provider.url() + " is used.");
  }

  @Test
  void anAddressWithNoApiIsBlamedAsTyped() {
    String typed = provider.url().replace("/v1", "/nope");
    provider.answer(error(200, "{'error':'Unexpected endpoint'}")).answer(error(404, ""));
    assertThatThrownBy(() -> provider.ask(model(typed, null, null), HI))
        .hasMessageStartingWith(typed + " has no such API")
        .hasMessageContaining("Check base_url");
  }

  @Test
  void aPointerToResponsesIsFollowedUnlessTheUserChoseTheProtocol() {
    String words =
        "Function tools are not supported for m. To use function tools, use /v1/responses";
    provider.answer(error(400, words)).answer(ok("responses")).answer(ok("responses"));
    provider.ask(model(), HI);
    assertThat(provider.ask(model(), HI).message().text()).isEqualTo("ok");
    assertThat(targets()).containsExactly("/v1/chat/completions", "/v1/responses", "/v1/responses");
    provider.answer(error(400, words));
    assertThatThrownBy(() -> provider.ask(model(provider.url(), "chat", null), HI))
        .hasMessageContaining("%config protocol=responses");
  }

  @ParameterizedTest
  @CsvSource({"`reasoning_effort` must be one of none or default", "Thinking level LOW is invalid"})
  void aRefusedValueIsDroppedForTheSessionAndAnotherIsStillSent(String words) {
    provider.answer(error(400, words)).answer(ok("chat")).answer(ok("chat")).answer(ok("chat"));
    provider.ask(model(provider.url(), null, "low"), HI);
    provider.ask(model(provider.url(), null, "low"), HI);
    assertThat(provider.lastBody().has("reasoning_effort")).isFalse();
    provider.ask(model(provider.url(), null, "high"), HI);
    assertThat(provider.lastBody().path("reasoning_effort").asText()).isEqualTo("high");
    assertThat(provider.notices()).hasSize(1);
  }

  @Test
  void thinkingThatIsNoLongerAcceptedIsLeftOut() {
    provider.answer(
        stream(
            "{'type':'response.completed','response':{'output':[{'type':'reasoning',"
                + "'encrypted_content':'sealed'},{'type':'message','content':[{'text':'ok'}]}]}}"));
    Model model = model(provider.url(), "responses", null);
    Message reply = provider.ask(model, HI).message();
    provider.answer(error(400, "The encrypted content could not be verified."));
    provider.answer(ok("responses")).ask(model, HI, reply, HI);
    assertThat(provider.requests.get(1).getBody().utf8()).contains("sealed");
    assertThat(provider.lastBody().toString()).doesNotContain("sealed").contains("\"ok\"");
  }
}
