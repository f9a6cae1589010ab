package dev.iagent.model.http;

import static dev.iagent.model.http.FakeProvider.TOOL;
import static dev.iagent.model.http.FakeProvider.delta;
import static dev.iagent.model.http.FakeProvider.error;
import static dev.iagent.model.http.FakeProvider.json;
import static dev.iagent.model.http.FakeProvider.ok;
import static dev.iagent.model.http.FakeProvider.parse;
import static dev.iagent.model.http.FakeProvider.stream;
import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.List;
import mockwebserver3.MockResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The server answers 400 unless its first turn comes back exactly as it should. */
class RoundTripTest {
  private static final Message TASK = new Message.User("Weather?");
  private static final String CALL =
      "'id':'f.w:0','type':'function','function':{'name':'weather','arguments':'{}'}";
  private static final String SIGNED =
      """
      [{'type':'thinking','thinking':'ab','signature':'S'},{'type':'redacted_thinking','data':'R'},
       {'type':'tool_use','id':'t1','name':'weather','input':{'n':1}}]
      """;
  private static final String UNSIGNED =
      "[{'type':'tool_use','id':'t1','name':'weather','input':{'n':1}}]";

  private final FakeProvider provider = new FakeProvider();
  private final List<Message> past = new ArrayList<>(List.of(TASK));

  @AfterEach
  void stop() {
    provider.close();
  }

  private Message.Assistant turn(Model model, MockResponse.Builder answer) {
    Message.Assistant said =
        provider.answer(answer).ask(model, past.toArray(Message[]::new)).message();
    // Through text, as when a conversation is saved and loaded.
    var raw = new Message.Raw(said.raw().source(), parse(said.raw().turn().toString()));
    past.add(new Message.Assistant(said.text(), said.thinking(), said.calls(), raw));
    said.calls()
        .forEach(call -> past.add(new Message.Result(call, ToolResult.ok(Text.NONE, "sun"))));
    return said;
  }

  private Request next() {
    return new Request("Be brief.", past, List.of(TOOL));
  }

  private void assertComesBack(
      String protocol, Model model, Request request, String pointer, String expected) {
    provider.answerWith(
        body ->
            (body.at(pointer).equals(json(expected))
                    ? ok(protocol)
                    : error(400, body.at(pointer).toString()))
                .build());
    assertThat(provider.ask(model, request).message().text()).isEqualTo("ok");
  }

  private void assertChatTurn(Model model, String fields) {
    assertComesBack("chat", model, next(), "/messages/2", "{'role':'assistant'," + fields + "}");
  }

  @Test
  void reasoningContentAndTheServersOwnId() {
    Model model = provider.model("chat");
    turn(
        model,
        stream(
            delta("'reasoning_content':'a'"),
            delta("'reasoning_content':'b','content':''"),
            delta("'tool_calls':[{" + CALL + "}]"),
            "[DONE]"));
    assertChatTurn(model, "'content':null,'reasoning_content':'ab','tool_calls':[{" + CALL + "}]");
  }

  @Test
  void thinkTagsGoBackInTheContent() {
    Model model = provider.vendor("minimax");
    var said =
        turn(
            model,
            stream(delta("'content':'<thi'"), delta("'content':'nk>a</think> b'"), "[DONE]"));
    assertThat(List.of(said.thinking(), said.text())).containsExactly("a", "b");
    assertChatTurn(model, "'content':'<think>a</think> b'");
    assertChatTurn(provider.vendor("groq"), "'content':'b'");
  }

  @Test
  void reasoningDetailsAreMerged() {
    Model model = provider.vendor("openrouter");
    String detail = "'reasoning_details':[{'index':0,'type':'reasoning.";
    var said =
        turn(
            model,
            stream(
                delta(detail + "text','text':'a','signature':''}]"),
                delta(detail + "text','text':'b','signature':'S'}]"),
                delta(detail + "encrypted','data':'X'}]"),
                delta(detail + "encrypted','data':'Y'}],'content':'c'"),
                "[DONE]"));
    assertThat(said.thinking()).isEqualTo("ab");
    assertChatTurn(
        model,
        """
        'content':'c','reasoning_details':[
          {'index':0,'type':'reasoning.text','text':'ab','signature':'S'},
          {'index':0,'type':'reasoning.encrypted','data':'X'},
          {'index':0,'type':'reasoning.encrypted','data':'Y'}]
        """);
    var changed = new Request("Be long.", past, List.of(TOOL));
    assertComesBack("chat", model, changed, "/messages/2", "{'role':'assistant','content':'c'}");
  }

  @Test
  void geminisSignatureInADeltaOfItsOwn() {
    Model model = provider.vendor("gemini");
    String signature = "'extra_content':{'google':{'thought_signature':'S'}}";
    turn(
        model,
        stream(
            delta("'tool_calls':[{" + CALL + "}]"),
            delta("'tool_calls':[{" + signature + "}]"),
            "[DONE]"));
    assertChatTurn(model, "'content':null,'tool_calls':[{" + CALL + "," + signature + "}]");
  }

  @Test
  void responsesItemsGoBackWholeExceptReasoningThatLedNowhere() {
    Model model = provider.model("responses");
    List<String> items =
        List.of(
            "{'type':'reasoning','id':'rs','summary':[],'encrypted_content':'E'}",
            "{'type':'message','id':'ms','role':'assistant','phase':'commentary','content':[{'type':'output_text','text':'Wait'}]}",
            "{'type':'function_call','id':'fc','call_id':'c','name':'weather','arguments':'{ }'}",
            "{'type':'reasoning','id':'late'}");
    var events = new ArrayList<String>();
    items.forEach(
        item ->
            events.add(
                "{'type':'response.output_item.done','output_index':"
                    + events.size()
                    + ",'item':"
                    + item
                    + "}"));
    events.add("{'type':'response.completed','response':{}}");
    turn(model, stream(events.toArray(String[]::new)));
    assertComesBack(
        "responses",
        model,
        next(),
        "/input",
        "[{'role':'user','content':[{'type':'input_text','text':'Weather?'}]},"
            + String.join(",", items.subList(0, 3))
            + ",{'type':'function_call_output','call_id':'c','output':'sun'}]");
  }

  @Test
  void signedThinkingGoesBackOnlyWhileAllBeforeItIsUnchanged() {
    Model model = provider.vendor("anthropic");
    turn(model, signedTurn("t1"));
    assertComesBack("messages", model, next(), "/messages/1/content", SIGNED);

    var otherTool = ToolSpec.named("clock", "Tells the time.").build();
    var otherStart = new ArrayList<>(past);
    otherStart.set(0, new Message.User("A summary"));
    for (Request changed :
        List.of(
            new Request("Be long.", past, List.of(TOOL)),
            new Request("Be brief.", past, List.of(TOOL, otherTool)),
            new Request("Be brief.", otherStart, List.of(TOOL)))) {
      assertComesBack("messages", model, changed, "/messages/1/content", UNSIGNED);
    }
  }

  @Test
  void thinkingMadeAfterAChangeIsKept() {
    Model model = provider.vendor("anthropic");
    turn(model, signedTurn("t1"));
    past.set(0, new Message.User("A summary"));
    turn(model, signedTurn("t2"));
    assertComesBack("messages", model, next(), "/messages/1/content", UNSIGNED);
    assertComesBack("messages", model, next(), "/messages/3/content", SIGNED.replace("t1", "t2"));
  }

  private static MockResponse.Builder signedTurn(String id) {
    String start = "{'type':'content_block_start','index':";
    String more = "{'type':'content_block_delta','index':";
    return stream(
        start + "0,'content_block':{'type':'thinking','thinking':'a','signature':''}}",
        more + "0,'delta':{'type':'thinking_delta','thinking':'b'}}",
        more + "0,'delta':{'type':'signature_delta','signature':'S'}}",
        start + "1,'content_block':{'type':'redacted_thinking','data':'R'}}",
        start + "2,'content_block':{'type':'text','text':''}}",
        start
            + "3,'content_block':{'type':'tool_use','id':'"
            + id
            + "','name':'weather','input':{}}}",
        more + "3,'delta':{'type':'input_json_delta','partial_json':'{\\'n\\':1}'}}",
        "{'type':'message_stop'}");
  }
}
