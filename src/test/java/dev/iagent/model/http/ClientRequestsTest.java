package dev.iagent.model.http;

import static dev.iagent.model.http.FakeProvider.delta;
import static dev.iagent.model.http.FakeProvider.error;
import static dev.iagent.model.http.FakeProvider.json;
import static dev.iagent.model.http.FakeProvider.ok;
import static dev.iagent.model.http.FakeProvider.stream;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.model.StopTexts;
import dev.iagent.model.api.BareRequest;
import dev.iagent.model.api.ClientFit;
import dev.iagent.model.api.Gateway;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a provider is sent for a client's request, and what the client is then told. */
class ClientRequestsTest implements Gateway.Backend {
  private static final String CHAT = "/chat/completions";
  private static final String MESSAGES = "/messages";
  private static final String HI = "'messages':[{'role':'user','content':'Hi'}]";
  private static final String TOOLS =
      HI + ",'tools':[{'function':{'name':'a'}},{'function':{'name':'b'}}],";
  private static final String ONLY_B = TOOLS + "'tool_choice':{'function':{'name':'b'}}";
  private static final String SCHEMA = "{'type':'object','properties':{'a':{}},'required':['a']}";
  private static final String CLOSED = SCHEMA.replaceFirst("}$", ",'additionalProperties':false}");

  private final FakeProvider provider = new FakeProvider();
  private final Gateway gateway = new Gateway(new Secrets());
  private Model model = provider.model("chat");
  private int status;

  @AfterEach
  void stop() {
    provider.close();
  }

  @Test
  void deepSeekStopsThinkingWhileItIsMadeToCall() {
    model = provider.vendor("deepseek", "deepseek", null, null, "high");
    provider.answer(calling("a")).answer(ok("chat"));
    post(CHAT, TOOLS + "'tool_choice':'required'");
    assertSent("/tool_choice", "'required'");
    assertSent("/thinking", "{'type':'disabled'}");
    assertThat(provider.lastBody().has("reasoning_effort")).isFalse();
    post(CHAT, TOOLS + "'tool_choice':'auto'");
    assertSent("/reasoning_effort", "'high'");
  }

  @Test
  void claudeIsAskedInWordsToCall() {
    model = provider.vendor("anthropic");
    provider.answer(
        stream(
            "{'type':'content_block_start','content_block':{'type':'tool_use','id':'c','name':'b'}}",
            "{'type':'message_stop'}"));
    assertThat(post(CHAT, ONLY_B).at("/choices/0/finish_reason").asText()).isEqualTo("tool_calls");
    assertSent("/tool_choice", "{'type':'auto'}");
    assertThat(provider.lastBody().path("system").asText()).contains("a call of the tool b");
  }

  @Test
  void anyOtherThatRefusesIsAskedInWordsFromThenOn() {
    provider
        .answer(error(400, "Thinking mode does not support tool_choice"))
        .answer(calling("b"))
        .answer(calling("b"));
    post(CHAT, ONLY_B);
    post(CHAT, ONLY_B);
    assertSent("/tool_choice", "'auto'");
    assertThat(provider.notices())
        .containsExactly("m refused tool_choice, so it is asked in words.");
  }

  @Test
  void aLocalServerIsOfferedOnlyWhatItMayCallAndItsReplyIsChecked() {
    model = provider.vendor("ollama");
    provider.answer(ok("chat")).answer(calling("b"));
    assertThat(post(CHAT, ONLY_B).findValuesAsText("name")).containsExactly("b");
    assertThat(provider.lastBody().path("tools").findValuesAsText("name")).containsExactly("b");

    provider.answer(ok("chat")).answer(calling("a"));
    assertThat(post(CHAT, ONLY_B).at("/error/message").asText()).contains("as tool_choice says");

    provider.answer(ok("chat"));
    post(CHAT, TOOLS + "'tool_choice':'none'");
    assertThat(provider.lastBody().has("tools") || provider.lastBody().has("tool_choice"))
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource({"500, 128000, 500", "500, 9, 9", ", 9, 9"})
  void theLesserLimitHolds(Integer set, int asked, int sent) {
    model = provider.vendor("groq", "groq", null, set, null);
    provider.answer(ok("chat"));
    post(MESSAGES, HI + ",'max_tokens':" + asked);
    assertSent("/max_tokens", "" + sent);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "`max_tokens` must be less than or equal to `65536`",
        "The maximum context length is 64000. You requested 128000 in the output."
      })
  void aLimitThatIsRefusedIsLeftOut(String words) {
    provider.answer(error(400, words)).answer(ok("chat")).answer(ok("chat"));
    post(MESSAGES, HI + ",'max_tokens':128000");
    post(MESSAGES, HI + ",'max_tokens':128000");
    assertThat(status).isEqualTo(200);
    assertThat(provider.lastBody().has("max_tokens")).isFalse();
    assertThat(provider.notices()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          chat | CLOSED | /response_format | {'type':'json_schema','json_schema':{'name':'reply','schema':CLOSED,'strict':true}}
          chat | | /response_format | {'type':'json_object'}
          deepseek | SCHEMA | /response_format | {'type':'json_object'}
          responses | SCHEMA | /text/format | {'type':'json_schema','name':'reply','schema':SCHEMA,'strict':false}
          responses | CLOSED | /text/format | {'type':'json_schema','name':'reply','schema':CLOSED,'strict':true}
          responses | | /text/format | {'type':'json_object'}
          messages | SCHEMA | /output_config/format | {'type':'json_schema','schema':CLOSED}
          """)
  void eachProtocolHoldsAReplyToItsSchema(String to, String schema, String place, String sent) {
    boolean isVendor = to.equals("deepseek");
    model = isVendor ? provider.vendor(to) : provider.model(to);
    provider.answer(ok(isVendor ? "chat" : to));
    UnaryOperator<String> whole = text -> text.replace("SCHEMA", SCHEMA).replace("CLOSED", CLOSED);
    post(
        CHAT,
        HI
            + ",'response_format':"
            + (schema == null ? "{'type':'json_object'}" : format(whole.apply(schema))));
    assertSent(place, whole.apply(sent));
  }

  @Test
  void aRefusedSchemaStaysInWordsAndItsJsonIsUnwrapped() {
    provider.answer(error(400, "This response_format type is unavailable now"));
    provider.answer(saying("Here:\\n```json\\n[1]\\n```"));
    assertThat(
            post(CHAT, HI + ",'response_format':" + format("{'type':'array'}"))
                .findValuesAsText("content"))
        .containsExactly("[1]");
    assertThat(provider.lastBody().has("response_format")).isFalse();
    assertThat(provider.lastBody().at("/messages/0/content").asText()).contains("array");
  }

  @ParameterizedTest
  @CsvSource({"responses, responses", "messages, messages", "gemini, chat"})
  void whatAModelIsKnownNotToTakeIsNamedOnce(String to, String protocol) {
    model = to.equals(protocol) ? provider.model(to) : provider.vendor(to);
    provider.answer(ok(protocol)).answer(ok(protocol));
    post(CHAT, HI + ",'seed':1,'presence_penalty':1");
    post(CHAT, HI + ",'seed':2");
    assertThat(status).isEqualTo(200);
    assertThat(provider.lastBody().has("seed")).isFalse();
    assertThat(provider.notices()).containsExactly("The model is not sent presence_penalty, seed.");
  }

  @Test
  void aRefusedOptionIsLeftOutWhateverItsValue() {
    provider.answer(error(400, "Unknown name seed")).answer(ok("chat")).answer(ok("chat"));
    post(CHAT, HI + ",'seed':1");
    post(CHAT, HI + ",'seed':2");
    assertThat(provider.lastBody().has("seed")).isFalse();
    assertThat(provider.notices()).hasSize(1);
  }

  @Test
  void responsesIsGivenItsSmallestLimit() {
    model = provider.model("responses");
    provider.answer(ok("responses"));
    post(CHAT, HI + ",'max_tokens':5");
    assertSent("/max_output_tokens", "16");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          /chat/completions | 503 | {'error':{'code':'busy'}} | /error/code | busy
          /chat/completions | 429 | {'error':{'code':'insufficient_quota'}} | /error/code | insufficient_quota
          /chat/completions | 400 | prompt is too long | /error/code | context_length_exceeded
          /messages | 529 | Overloaded | /error/type | overloaded_error
          /messages | 400 | maximum context length is 8 | /error/message | prompt is too long
          /models/g:generateContent | 429 | Slow down | /error/status | RESOURCE_EXHAUSTED
          """)
  void aProvidersStatusAndCodeAreKept(
      String path, int given, String body, String place, String value) {
    provider.answer(error(given, body).addHeader("x-should-retry", "false"));
    JsonNode answer = post(path, path.contains(":") ? "'contents':{'parts':{'text':'Hi'}}" : HI);
    assertThat(status).isEqualTo(given);
    assertThat(answer.at(place).asText()).startsWith(value);
    assertThat(answer.toString()).doesNotContain("%reset");
  }

  @Test
  void theStartOfAReplyIsAskedForAndNotGivenTwice() {
    String begun = "'messages':[{'role':'user','content':'Hi'},{'role':'assistant','content':'['}]";
    provider.answer(saying("[1]")).answer(saying("[1]"));
    assertThat(post(MESSAGES, begun).at("/content/0/text").asText()).isEqualTo("1]");
    assertThat(provider.lastBody().path("messages").findValuesAsText("content"))
        .singleElement()
        .asString()
        .endsWith("from it:\n[");

    assertThat(post(CHAT, begun).findValuesAsText("content")).containsExactly("[1]");
    assertThat(provider.lastBody().findValuesAsText("role")).endsWith("assistant", "user");
  }

  @Test
  void aReplyCanBeBegunAndStoppedByACodeFence() {
    model = provider.model("messages");
    provider.answer(
        stream(
            "{'type':'message','content':[{'type':'text','text':'```json [1]``` Done'}],'stop_reason':'end_turn'}"));
    JsonNode answer =
        post(
            MESSAGES,
            "'stop_sequences':['```'],'messages':[{'role':'user','content':'Hi'},{'role':'assistant','content':'```json'}]");
    assertThat(answer.at("/content/0/text").asText()).isEqualTo(" [1]");
    assertThat(provider.lastBody().has("stop_sequences")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"chat", "messages"})
  void aStopTextIsReported(String protocol) {
    model = provider.model(protocol);
    provider.answer(
        protocol.equals("chat")
            ? saying("okEND more")
            : stream(
                "{'type':'message','content':[{'type':'text','text':'ok'}],'stop_reason':'stop_sequence','stop_sequence':'END'}"));
    JsonNode answer = post(MESSAGES, HI + ",'stop_sequences':['more','END']");
    assertThat(
            Stream.of("/content/0/text", "/stop_reason", "/stop_sequence")
                .map(at -> answer.at(at).asText()))
        .containsExactly("ok", "stop_sequence", "END");
    assertThat(provider.lastBody().has("stop")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"claude-sonnet-5-6, 12", "claude-opus-5-6, 24"})
  void theNewestClaudesHavePrices(String name, double dollars) {
    Route route =
        new RouteFinder(ModelOptions.plain("anthropic/" + name, null, null)).find().orElseThrow();
    var million = new Prices.TokenCounts(1_000_000, 0, 0, 1_000_000, null);
    assertThat(Prices.usage(route, million).dollars()).isEqualTo(dollars);
    assertThat(Prices.contextWindow(route)).hasValue(1_000_000);
  }

  @Override
  public Reply reply(BareRequest asked, String askedFor, Consumer<Event> events) {
    return provider.ask(new StopTexts(new ClientFit(model)), asked.request());
  }

  @Override
  public String modelName() {
    return "m";
  }

  @Override
  public List<float[]> embed(List<String> texts) {
    return List.of();
  }

  @Override
  public void notice(Text sentence) {}

  private JsonNode post(String path, String fields) {
    var answer = new StringBuilder();
    gateway.serve(
        Json.object()
            .put("method", "POST")
            .put("path", path)
            .put("body", json("{" + fields + "}").toString()),
        this,
        part -> {
          status = part.path("status").asInt();
          answer.append(part.path("text").asText());
        });
    return Json.parseOrMissing(answer.toString());
  }

  private void assertSent(String place, String value) {
    assertThat(provider.lastBody().at(place)).isEqualTo(json(value));
  }

  private static String format(String schema) {
    return "{'type':'json_schema','json_schema':{'schema':" + schema + "}}";
  }

  private static MockResponse.Builder saying(String text) {
    return stream(delta("'content':'" + text + "'"), "[DONE]");
  }

  private static MockResponse.Builder calling(String tool) {
    return stream(delta("'tool_calls':[{'id':'c','function':{'name':'" + tool + "'}}]"), "[DONE]");
  }
}
