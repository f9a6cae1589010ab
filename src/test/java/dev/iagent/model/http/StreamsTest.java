package dev.iagent.model.http;

import static dev.iagent.model.http.FakeProvider.delta;
import static dev.iagent.model.http.FakeProvider.error;
import static dev.iagent.model.http.FakeProvider.json;
import static dev.iagent.model.http.FakeProvider.ok;
import static dev.iagent.model.http.FakeProvider.stream;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.Usage;
import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Scripted streams, one for each way in which servers depart from the plain form. */
class StreamsTest {
  private final FakeProvider provider = new FakeProvider();

  @AfterEach
  void stop() {
    provider.close();
  }

  /** A fragment is "index,id,name,arguments", any of them empty. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          no index           | ,a,f,{} ,b,f,{ ,,,}              | a:f{} b:f{}
          index always 0     | 0,a,f,{ 0,,,} 0,b,g,{}           | a:f{} b:g{}
          interleaved        | 3,a,f, 7,b,g,{ 3,,,{} 7,,,}      | a:f{} b:g{}
          interleaved by id  | ,a,f,{ ,b,g,{ ,a,,} ,b,,}        | a:f{} b:g{}
          all repeated       | 0,0,f,{ 0,0,f,} 0,0,f,           | 0:f{}
          name repeated      | 0,a,f,{ 0,,f,} 0,,f,             | a:f{}
          no id or index     | ,,f,{} ,,f,{} ,,f, ,,,{}         | call00001:f{} call00002:f{} call00003:f{}
          one id for all     | 0,a,f,{} 1,a,f,{}                | a:f{} call00001:f{}
          an id per fragment | 0,a,f,{ 0,b,,}                   | a:f{}
          the name comes late| 0,a,, 0,,f,{} 0,b,, 0,,g,{}      | a:f{} b:g{}
          an empty last one  | 0,a,f, 1,,,                      | a:f{}
          not JSON           | 0,a,f,{oops                      | a:f{oops
          """)
  void callFragments(String kind, String fragments, String expected) {
    var events = new ArrayList<String>();
    for (String fragment : fragments.split(" ", -1)) {
      Object[] fields = fragment.split(",", -1);
      fields[0] = fields[0].equals("") ? "null" : fields[0];
      events.add(
          delta(
              "'tool_calls':[{'index':%s,'id':'%s','function':{'name':'%s','arguments':'%s'}}]"
                  .formatted(fields)));
    }
    events.add("[DONE]");
    Reply reply = provider.answer(stream(events.toArray(String[]::new))).ask("chat");
    assertThat(reply.message().calls())
        .as(kind)
        .map(call -> call.id() + ":" + call.name() + call.arguments())
        .containsExactly(expected.split(" ", -1));
  }

  @Test
  void anIdFromAnEarlierTurnIsReplacedAndArgumentsMayBeAnObject() {
    var old = new ToolCall("0", "f", "{}");
    provider.answer(
        stream(
            delta("'tool_calls':[{'id':'0','function':{'name':'f','arguments':{'a':1}}}]"),
            "[DONE]"));
    Reply reply =
        provider.ask(
            provider.model("chat"),
            new Message.User("Hi"),
            new Message.Assistant("", "", List.of(old), null),
            new Message.Result(old, ToolResult.ok(Text.NONE, "")));
    assertThat(reply.message().calls())
        .containsExactly(new ToolCall("call00001", "f", "{\"a\":1}"));
  }

  @Test
  void contentAsAListOfParts() {
    provider.answer(
        stream(
            delta("'content':[{'type':'thinking','thinking':[{'type':'text','text':'hm'}]}]"),
            "keep-alive",
            delta("'content':[{'type':'text','text':'1'}]"),
            delta("'content':'44'"),
            "[DONE]"));
    Message.Assistant said = provider.ask("chat").message();
    assertThat(List.of(said.thinking(), said.text())).containsExactly("hm", "144");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          chat      | {'choices':[{'message':{'content':'ok'},'finish_reason':'length'}]}
          messages  | {'type':'message','content':[{'type':'text','text':'ok'}],'stop_reason':'max_tokens'}
          responses | {'output':[{'type':'message','content':[{'text':'ok'}]}],'error':null,'incomplete_details':{'reason':'max_output_tokens'}}
          """)
  void aServerThatDoesNotStreamAndAReplyAtTheLimit(String protocol, String body) {
    Reply reply = provider.answer(error(200, json(body).toPrettyString())).ask(protocol);
    assertThat(reply.message().text()).isEqualTo("ok");
    assertThat(reply.cutShort()).isTrue();
    assertThat(provider.answer(ok(protocol)).ask(protocol).cutShort()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          chat      | {'usage':{'prompt_tokens':10,'completion_tokens':5,'prompt_cache_hit_tokens':4}}
          chat      | {'x_groq':{'usage':{'prompt_tokens':10,'completion_tokens':5,'prompt_tokens_details':{'cached_tokens':4}}}}
          chat      | {'usage':{'prompt_tokens':10,'completion_tokens':2,'total_tokens':15,'prompt_tokens_details':{'cached_tokens':4}}}
          responses | {'type':'response.completed','response':{'usage':{'input_tokens':10,'output_tokens':5,'input_tokens_details':{'cached_tokens':4}}}}
          messages  | {'type':'message_start','message':{'usage':{'input_tokens':1,'output_tokens':1,'cache_read_input_tokens':4,'cache_creation_input_tokens':5}}}
          """)
  void tokenCounts(String protocol, String event) {
    String end =
        "{'type':'message_delta','delta':{'stop_reason':'end_turn'},'usage':{'input_tokens':null,'output_tokens':5}}";
    provider.answer(stream(event, protocol.equals("chat") ? "[DONE]" : end));
    assertThat(provider.ask(protocol).usage()).isEqualTo(new Usage(10, 4, 5, null));
  }

  @Test
  void partsOfAReasoningSummaryAreParagraphs() {
    String part = "{'type':'response.reasoning_summary_part.added'}";
    String text = "{'type':'response.reasoning_summary_text.delta','delta':'a'}";
    provider.answer(stream(part, text, part, text, "{'type':'response.completed'}"));
    assertThat(provider.ask("responses").message().thinking()).isEqualTo("a\n\na");
  }

  @Test
  void twoRepliesSplicedTogetherAreNeverMixed() {
    String start = "{'type':'message_start','message':{}}";
    String call =
        "{'type':'content_block_start','index':1,'content_block':{'type':'tool_use','name':'f'}}";
    provider.answer(stream(start, call, start, "{'type':'message_stop'}")).answer(ok("messages"));
    assertThat(provider.ask("messages").message().calls()).isEmpty();
    assertThat(provider.notices()).singleElement().asString().contains("a second time");
  }

  @Test
  void ollamaAtAnyAddressIsAskedForItsWindow() {
    provider.loadedModels =
        "{'models':[{'name':'x:1b','context_length':9},{'name':'m:latest','context_length':4096}]}";
    var options =
        new ModelOptions(
            "m",
            provider.url(),
            null,
            null,
            null,
            null,
            null,
            null,
            FakeProvider.variables(),
            Map.of());
    Endpoint endpoint = Endpoint.resolve(options).orElseThrow();
    ModelClient client = FakeProvider.client();
    var window = endpoint.contextWindow(client);
    assertThat(window.getAsInt()).isZero();
    for (int run = 0; run < 2; run++) {
      provider.answer(stream("{'system_fingerprint':'fp_ollama'}", "[DONE]"));
      provider.ask(endpoint.connect(client), new Message.User("Hi"));
    }
    assertThat(window.getAsInt()).isEqualTo(4096);
    assertThat(provider.notices()).singleElement().asString().contains("only 4,096 tokens");
  }

  @Test
  void ollamaIsToldToSampleAsItsModelSaysUnlessTheUserHasChosen() {
    assertThat(samplingSent(null)).isEqualTo(" ");
    provider.shownModel = "{'details':{}}";
    assertThat(samplingSent(null)).isEqualTo("0.8 0.9");
    provider.shownModel =
        "{'details':{},'parameters':'top_k    20\\ntop_p    0.95\\ntemperature    0.6'}";
    assertThat(samplingSent(null)).isEqualTo("0.6 0.95");
    assertThat(samplingSent(0.1)).isEqualTo("0.1 0.95");
  }

  private String samplingSent(Double temperature) {
    Model model = provider.vendor("ollama", "ollama/m", temperature, null, null);
    provider.answer(FakeProvider.ok("chat")).ask(model, new Message.User("Hi"));
    JsonNode body = provider.lastBody();
    return body.path("temperature").asText() + " " + body.path("top_p").asText();
  }

  @Test
  void ollamasCountStandingStillIsReported() {
    Model model = provider.vendor("ollama");
    Message task = new Message.User("word ".repeat(600));
    Message reply = new Message.Assistant("ok", "", List.of(), null);
    provider.answer(stream("{'usage':{'prompt_tokens':3500}}", "[DONE]")).ask(model, task);
    provider.answer(stream("{'usage':{'prompt_tokens':3520}}", "[DONE]"));
    provider.ask(model, task, reply, task);
    assertThat(provider.notices()).singleElement().asString().contains("dropped the start");
  }

  @Test
  void ollamaReadingTooLittleIsReportedOnce() {
    Model model = provider.vendor("ollama");
    for (int words : new int[] {4_000, 20_000, 20_000}) {
      provider.answer(stream("{'usage':{'prompt_tokens':4096}}", "[DONE]"));
      provider.ask(model, new Message.User("word ".repeat(words)));
      assertThat(provider.notices()).hasSize(words == 4_000 ? 0 : 1);
    }
    assertThat(provider.notices().get(0)).contains("OLLAMA_CONTEXT_LENGTH");
  }
}
