package dev.iagent.model.http;

import static dev.iagent.model.http.FakeProvider.KEY;
import static dev.iagent.model.http.FakeProvider.TOOL;
import static dev.iagent.model.http.FakeProvider.connect;
import static dev.iagent.model.http.FakeProvider.error;
import static dev.iagent.model.http.FakeProvider.json;
import static dev.iagent.model.http.FakeProvider.ok;
import static dev.iagent.model.http.FakeProvider.variables;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Text;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each protocol is sent, for a past with every irregularity in it. */
class RequestsTest {
  private static final Part.Image IMAGE = new Part.Image("image/png", "QQ==");
  private static final ToolCall ODD = new ToolCall("fn.weather:0", "weather", "{\"city\":");
  private static final ToolCall PLAIN = new ToolCall("c1", "weather", "{}");
  private static final Message[] PAST = {
    new Message.User("First", List.of(new Part.Text("file"))),
    new Message.Assistant("", "lost", List.of(), null),
    new Message.User("你好"),
    new Message.Assistant(
        "", "why", List.of(ODD, PLAIN), new Message.Raw("other", json("{'a':1}"))),
    new Message.Result(ODD, ToolResult.failed(Text.of(""), "bad")),
    new Message.Result(PLAIN, new ToolResult(true, Text.NONE, "", List.of(IMAGE))),
    new Message.User("Go on", List.of(IMAGE))
  };

  private final FakeProvider provider = new FakeProvider();

  @AfterEach
  void stop() {
    provider.close();
  }

  private JsonNode send(String protocol, Model model, Message... messages) {
    provider.answer(ok(protocol)).ask(model, messages);
    return provider.lastBody();
  }

  private static void assertJson(Object actual, String expected) {
    assertThat(actual).isEqualTo(json(expected.replace("SCHEMA", TOOL.schema().toString())));
  }

  @Test
  void chat() {
    assertJson(
        send("chat", provider.model("chat"), PAST),
        """
        {'model':'m','stream':true,'stream_options':{'include_usage':true},'messages':[
          {'role':'system','content':'Be brief.'},
          {'role':'user','content':'file\\n\\nFirst\\n\\n你好'},
          {'role':'assistant','content':null,'tool_calls':[
            {'id':'call00001','type':'function','function':{'name':'weather','arguments':'{}'}},
            {'id':'c1','type':'function','function':{'name':'weather','arguments':'{}'}}]},
          {'role':'tool','tool_call_id':'call00001','content':'Error: bad'},
          {'role':'tool','tool_call_id':'c1','content':'(no output)'},
          {'role':'user','content':[{'type':'text','text':'From the result of call c1:'},
            {'type':'image_url','image_url':{'url':'data:image/png;base64,QQ=='}},
            {'type':'image_url','image_url':{'url':'data:image/png;base64,QQ=='}},
            {'type':'text','text':'Go on'}]}],
         'tools':[{'type':'function','function':
           {'name':'weather','description':'Tells the weather.','parameters':SCHEMA}}]}
        """);
    var request = provider.requests.get(0);
    assertThat(request.getTarget()).isEqualTo("/v1/chat/completions");
    assertThat(request.getHeaders().get("Authorization")).isEqualTo("Bearer " + KEY);
    assertThat(request.getHeaders().get("Upgrade")).isNull();
  }

  @Test
  void responses() {
    assertJson(
        send("responses", provider.model("responses"), PAST),
        """
        {'model':'m','stream':true,'store':false,'include':['reasoning.encrypted_content'],
         'instructions':'Be brief.','input':[
          {'role':'user','content':[{'type':'input_text','text':'file'},
            {'type':'input_text','text':'First'},{'type':'input_text','text':'你好'}]},
          {'type':'function_call','call_id':'call00001','name':'weather','arguments':'{}'},
          {'type':'function_call','call_id':'c1','name':'weather','arguments':'{}'},
          {'type':'function_call_output','call_id':'call00001','output':'Error: bad'},
          {'type':'function_call_output','call_id':'c1','output':[
            {'type':'input_text','text':'(no output)'},
            {'type':'input_image','image_url':'data:image/png;base64,QQ==','detail':'auto'}]},
          {'role':'user','content':[
            {'type':'input_image','image_url':'data:image/png;base64,QQ==','detail':'auto'},
            {'type':'input_text','text':'Go on'}]}],
         'tools':[{'type':'function','name':'weather','description':'Tells the weather.',
           'strict':false,'parameters':SCHEMA}]}
        """);
    assertThat(provider.requests.get(0).getTarget()).isEqualTo("/v1/responses");
  }

  @Test
  void messages() {
    assertJson(
        send("messages", provider.vendor("anthropic"), PAST),
        """
        {'model':'claude-sonnet-5-6','stream':true,'max_tokens':16384,'system':'Be brief.',
         'cache_control':{'type':'ephemeral'},'messages':[
          {'role':'user','content':[{'type':'text','text':'file'},
            {'type':'text','text':'First'},{'type':'text','text':'你好'}]},
          {'role':'assistant','content':[
            {'type':'tool_use','id':'call00001','name':'weather','input':{}},
            {'type':'tool_use','id':'c1','name':'weather','input':{}}]},
          {'role':'user','content':[
            {'type':'tool_result','tool_use_id':'call00001','content':'bad','is_error':true},
            {'type':'tool_result','tool_use_id':'c1','content':[{'type':'text','text':'(no output)'},
              {'type':'image','source':{'type':'base64','media_type':'image/png','data':'QQ=='}}]},
            {'type':'image','source':{'type':'base64','media_type':'image/png','data':'QQ=='}},
            {'type':'text','text':'Go on'}]}],
         'tools':[{'name':'weather','description':'Tells the weather.','input_schema':SCHEMA}]}
        """);
    var headers = provider.requests.get(0).getHeaders();
    assertThat(headers.get("x-api-key")).isEqualTo(KEY);
    assertThat(headers.get("anthropic-version")).isEqualTo("2023-06-01");
  }

  @Test
  void pastCallsWithNoToolsOnOffer() {
    var request = new Request("", List.of(PAST), List.of());
    provider.answer(ok("chat")).ask(provider.model("chat"), request);
    assertThat(provider.lastBody().has("tools")).isFalse();
    provider.answer(ok("messages")).ask(provider.model("messages"), request);
    assertThat(provider.lastBody().path("tools").findValuesAsText("name"))
        .containsExactly("weather");
    assertJson(provider.lastBody().path("tool_choice"), "{'type':'none'}");
  }

  @Test
  void foreignTurnsGetWhatTheVendorInsistsOn() {
    assertJson(
        send("chat", provider.vendor("deepseek"), PAST).at("/messages/2/reasoning_content"), "' '");
    assertJson(
        send("chat", provider.vendor("gemini"), PAST).at("/messages/2/tool_calls/0/extra_content"),
        "{'google':{'thought_signature':'skip_thought_signature_validator'}}");
    JsonNode mistral =
        send("chat", provider.vendor("openai", "mistral-small", null, null, null), PAST);
    assertThat(mistral.findValuesAsText("tool_call_id")).containsExactly("call00001", "call00002");
    assertThat(mistral.findValuesAsText("role")).endsWith("tool", "assistant", "user");
  }

  @Test
  void openRouterIsAskedToCacheClaudeAlone() {
    assertJson(
        send("chat", provider.vendor("openrouter"), PAST[0]).path("cache_control"),
        "{'type':'ephemeral'}");
    Model other = provider.vendor("openrouter", "openrouter/qwen/qwen3", null, null, null);
    assertThat(send("chat", other, PAST[0]).has("cache_control")).isFalse();
  }

  @Test
  void anIdThatThePastRepeatsIsSentOnce() {
    var turn = new Message.Assistant("", "", List.of(PLAIN), null);
    var result = new Message.Result(PLAIN, ToolResult.ok(Text.NONE, "fine"));
    JsonNode body = send("chat", provider.model("chat"), PAST[0], turn, result, turn, result);
    assertThat(body.findValuesAsText("id")).containsExactly("c1", "call00001");
    assertThat(body.findValuesAsText("tool_call_id")).containsExactly("c1", "call00001");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          chat      | deepseek  | deepseek         | off  | {'temperature':0.5,'max_tokens':4096,'thinking':{'type':'disabled'}}
          chat      | minimax   | minimax          |      | {'temperature':0.5,'max_completion_tokens':4096}
          chat      | minimax   | minimax          | off  | {'temperature':0.5,'max_completion_tokens':4096,'thinking':{'type':'disabled'}}
          chat      | groq      | groq             | off  | {'temperature':0.5,'max_tokens':4096,'reasoning_effort':'low'}
          chat      | gemini    | gemini           | off  | {'max_tokens':4096,'reasoning_effort':'low'}
          chat      | openai    | gpt-6.2-sol      | off  | {'max_tokens':4096,'reasoning_effort':'low'}
          chat      | openai    | gpt-6-sol        | off  | {'temperature':0.5,'max_tokens':4096,'reasoning_effort':'none'}
          chat      | openai    | qwen3            | high | {'temperature':0.5,'max_tokens':4096,'reasoning_effort':'high','chat_template_kwargs':{'enable_thinking':true}}
          messages | anthropic | claude-sonnet-5-5 | off | {'max_tokens':4096,'thinking':{'type':'between_tools'}}
          messages | anthropic | anthropic | off | {'max_tokens':4096,'thinking':{'type':'adaptive','display':'summarized'},'output_config':{'effort':'low'}}
          messages | anthropic | claude-mythos-5 | off | {'max_tokens':4096,'thinking':{'type':'adaptive','display':'summarized'},'output_config':{'effort':'low'}}
          chat | openai | gpt-5.4-pro | off | {'max_tokens':4096,'reasoning_effort':'low'}
          messages  | anthropic | claude-sonnet-5  | off  | {'max_tokens':4096,'thinking':{'type':'disabled'}}
          messages  | anthropic | claude-opus-5-5  | off  | {'max_tokens':4096,'thinking':{'type':'adaptive','display':'summarized'},'output_config':{'effort':'low'}}
          chat      | openai    | gpt-5.5          | high | {'max_tokens':4096,'reasoning_effort':'high'}
          chat      | openai    | qwen3            | off  | {'temperature':0.5,'max_tokens':4096,'chat_template_kwargs':{'enable_thinking':false}}
          messages  | anthropic | claude-opus-4-7  |      | {'max_tokens':4096}
          messages  | anthropic | claude-opus-5-6  | low  | {'max_tokens':4096,'thinking':{'type':'adaptive','display':'summarized'},'output_config':{'effort':'low'}}
          messages  | anthropic | claude-haiku-4-5 | on   | {'max_tokens':4096,'thinking':{'type':'enabled','budget_tokens':2048}}
          """)
  void settingsAreSentInTheVendorsWords(
      String protocol, String vendor, String model, String thinking, String expected) {
    var body =
        (ObjectNode) send(protocol, provider.vendor(vendor, model, 0.5, 4096, thinking), PAST[0]);
    body.remove(
        List.of(
            "model", "stream", "stream_options", "system", "messages", "tools", "cache_control"));
    assertJson(body, expected);
  }

  @Test
  void responsesAsksForASummaryOfThinking() {
    var options =
        new ModelOptions(
            "m", provider.url(), null, "responses", null, 99, "low", null, variables(), Map.of());
    JsonNode body = send("responses", connect(options), PAST[0]);
    assertJson(body.path("reasoning"), "{'effort':'low','summary':'auto'}");
    assertJson(body.path("max_output_tokens"), "99");
    assertThat(provider.requests.get(0).getHeaders().get("Authorization")).isNull();
  }

  @Test
  void fieldsThatAServerRefusesAreLeftOutFromThenOn() {
    provider.answer(error(400, "{'error':{'message':'Unsupported parameter: temperature'}}"));
    provider.answer(error(400, "{'error':{'message':'Unsupported. Use max_completion_tokens.'}}"));
    provider.answer(error(422, "{'detail':[{'type':'extra_forbidden','loc':['stream_options']}]}"));
    Model model = provider.vendor("groq", "groq", 0.5, 99, null);
    send("chat", model, PAST[0]);
    assertThat(send("chat", model, PAST[0]).fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("model", "stream", "messages", "tools", "max_completion_tokens");
    assertThat(provider.requests).hasSize(5);
    assertThat(provider.notices())
        .containsExactly("The model refused temperature, so it is left out.");
  }
}
