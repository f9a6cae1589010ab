package dev.iagent.model.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.Usage;
import dev.iagent.model.http.Endpoint;
import dev.iagent.model.http.ModelClient;
import dev.iagent.model.http.ModelOptions;
import dev.iagent.model.proxy.LoopbackGateway;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.net.Network;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each dialect's requests are read as, and how its replies are written. */
class GatewayTest implements Gateway.Backend {
  private static final String CHAT = "/v1/chat/completions";
  private static final String MESSAGES = "/v1/messages";
  private static final String RESPONSES = "/v1/responses";
  private static final String GEMINI = "/v1beta/models/g:generateContent";
  private static final String HI = "'messages':[{'role':'user','content':'Hi'}]";
  private static final ToolCall CALL = new ToolCall("c1", "add", "{\"a\":1}");
  private static final Part.Image IMAGE = new Part.Image("image/png", "QQ==");
  private static final Message.Raw SIGNED = new Message.Raw("own", json("{'signature':'S'}"));

  private Gateway gateway = newGateway();
  private final List<String> notices = new ArrayList<>();
  private BareRequest asked;

  @Test
  void chatAndMessagesAreReadAsTheSameRequest() {
    post(
        CHAT,
        """
        {'model':'m','n':1,'top_p':1.0,'top_k':5,'temperature':0,'max_completion_tokens':9,
         'stop':'END','reasoning_effort':'xhigh','parallel_tool_calls':false,
         'tool_choice':{'type':'function','function':{'name':'add'}},
         'response_format':{'type':'json_schema','json_schema':{'schema':{'type':'number'}}},
         'tools':[{'type':'function','function':{'name':'add','parameters':{'type':'object'}}}],
         'messages':[{'role':'developer','content':'Add.'},
          {'role':'user','content':[{'type':'text','text':'Look'},
            {'type':'image_url','image_url':{'url':'data:image/png;base64,QQ=='}}]},
          {'role':'assistant','content':'So','tool_calls':[
            {'id':'c1','function':{'name':'add','arguments':{'a':1}}}]},
          {'role':'tool','tool_call_id':'c1','content':'No','is_error':true},
          {'role':'user','content':[{'type':'text','text':'Go'},{'type':'text','text':'on'}]}]}
        """);
    BareRequest chat = asked;
    gateway = newGateway();
    post(
        MESSAGES,
        """
        {'model':'m','top_k':5,'temperature':0,'max_tokens':9,'stop_sequences':['END'],
         'output_config':{'effort':'max','format':{'schema':{'type':'number'}}},
         'tool_choice':{'type':'tool','name':'add','disable_parallel_tool_use':true},
         'tools':[{'name':'add','input_schema':{'type':'object'}}],
         'system':[{'type':'text','text':'Add.'}],
         'messages':[
          {'role':'user','content':[{'type':'text','text':'Look'},
            {'type':'image','source':{'type':'base64','media_type':'image/png','data':'QQ=='}}]},
          {'role':'assistant','content':[{'type':'thinking','thinking':'Hm'},
            {'type':'text','text':'So'},{'type':'tool_use','id':'c1','name':'add','input':{'a':1}}]},
          {'role':'user','content':[{'type':'text','text':'Go'},
            {'type':'tool_result','tool_use_id':'c1','content':'No','is_error':true},
            {'type':'text','text':'on'}]}]}
        """);

    assertThat(asked.unnamed()).isEqualTo(chat.unnamed());
    assertThat(asked.request().system()).startsWith("Add.\n\n").endsWith("{\"type\":\"number\"}");
    assertThat(asked.request().messages())
        .containsExactly(
            new Message.User("", List.of(new Part.Text("Look"), IMAGE)),
            new Message.Assistant("So", "", List.of(CALL), null),
            new Message.Result(CALL, new ToolResult(false, Text.NONE, "No", List.of())),
            new Message.User("Go\non"));
    // A recording finds its request by this text.
    assertThat(List.of(chat, asked))
        .extracting(each -> each.settings().toString().replace('"', '\''))
        .containsOnly(
            "{'parallel_tool_calls':false,'stop':['END'],"
                + "'tool_choice':{'type':'function','function':{'name':'add'}},'top_k':5,"
                + "'tools':['add'],'temperature':0.0,'max_tokens':9,'thinking':'high'}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      responses | 'input':'Hi','tools':[{'type':'web_search'}] | cannot be offered.
      responses | 'input':'Hi','conversation':'c' | The field conversation cannot be honoured.
      responses | 'input':'Hi','previous_response_id':'resp_x' | does not have resp_x.
      responses | 'input':[{'type':'item_reference','id':'msg_x_0'}] | does not have msg_x_0.
      responses | 'input':[{'type':'computer_call'}] | input[0] has a part of type computer_call
      responses | 'input':'Hi','tools':[{'type':'function','name':'f'}],'tool_choice':{'type':'function','name':'g'} | tool_choice names g
      models/g:generateContent | 'generationConfig':{'candidateCount':2} | The field candidate_count
      models/g:generateContent | 'tools':[{'googleSearch':{}}] | cannot be offered.
      models/g:generateContent | 'contents':[{'parts':[{'fileData':{}}]}] | contents[0] has a part of type file_data
      models/g:generateContent | 'contents':[{'parts':[{'inlineData':{'mimeType':'text/plain','data':'*'}}]}] | not base64
      chat/completions | 'n':2 | The field n cannot be honoured.
      chat/completions | HI,'max_tokens':1.5 | max_tokens must be a whole number from 1, not 1.5.
      chat/completions | HI,'stop':[''] | stop holds something that is not text
      chat/completions | HI,'response_format':{'type':'x'} | response_format has an unknown type.
      chat/completions | 'messages':[{'role':'user','content':' '}] | There is no message to reply to.
      chat/completions | 'messages':[{'role':'tool','tool_call_id':'x'}] | messages[0] is a result whose
      chat/completions | 'messages':[{'role':'assistant','tool_calls':[{'function':{'name':'f'}}]}] | The last message comes before the call of f
      messages | HI,'mcp_servers':[{}] | The field mcp_servers cannot be honoured.
      messages | HI,'tools':[{'type':'bash_1','name':'bash'}] | cannot be offered.
      messages | HI,'tools':[{'name':'f','input_schema':{}},{'name':'f','input_schema':{}}] | Two of the tools
      messages | 'messages':[{'role':'robot','content':'Hi'}] | messages[0] has the role 'robot'.
      messages | 'messages':[{'content':[{'type':'text','text':'Hi'}]}] | messages[0] has no role.
      messages | 'messages':[{'role':'user','content':[{'type':'document','source':{'media_type':'application/pdf','data':'QQ=='}}]}] | messages[0] has a part of type document
      messages | 'messages':[{'role':'assistant','content':[{'type':'tool_use','name':'f'}]},{'role':'user','content':'Hi'}] | messages[1] comes before the call of f
      """)
  void whatCannotBeHonouredIsNamed(String path, String fields, String error) {
    JsonNode answer = Json.parseOrMissing(post("/" + path, "{" + fields.replace("HI", HI) + "}"));
    assertThat(answer.at("/error/message").asText()).contains(error);
  }

  @Test
  void signedReasoningComesBackUnlessTheClientHasEditedTheReply() {
    assertThat(post(MESSAGES, "{" + HI + "}")).doesNotContain("signature");
    String again =
        """
        {'messages':[{'role':'user','content':'Hi'},
          {'role':'assistant','content':[{'type':'text','text':'So'},
            {'type':'tool_use','id':'c1','name':'add','input':{'a':1}}]},
          {'role':'user','content':[{'type':'tool_result','tool_use_id':'c1'}]}]}
        """;
    post(MESSAGES, again);
    assertThat(((Message.Assistant) asked.request().messages().get(1)).raw()).isEqualTo(SIGNED);
    post(MESSAGES, again.replace("So", "Thus"));
    assertThat(((Message.Assistant) asked.request().messages().get(1)).raw()).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "POST, /api/paas/v4/chat/completions, true",
    "POST, /compatible-mode/v1/chat/completions/, true",
    "POST, /openai/deployments/d/chat/completions?api-version=1, true",
    "POST, /models/org/name/v1/chat/completions, true",
    "POST, /anthropic/v1/messages?beta=true, true",
    "POST, /openai/v1/responses, true",
    "POST, /v1/projects/p/publishers/google/models/g:streamGenerateContent?alt=sse, true",
    "GET, /models, true",
    "GET, /v1/chat/completions, false",
    "GET, /api/models, false",
    "GET, /api/models/org/name, false",
    "POST, /v1/traces/ingest?to=/messages, false"
  })
  void aRouteIsKnownByTheEndOfItsPath(String method, String path, boolean isServed) {
    assertThat(Gateway.serves(method, path)).isEqualTo(isServed);
  }

  @Test
  void responsesAndGeminiAreReadAsChatIs() {
    post(
        CHAT,
        """
        {'temperature':0,'max_tokens':9,'reasoning_effort':'low','tool_choice':'required',
         'response_format':{'type':'json_schema','json_schema':{'schema':{'type':'array',
           'maxItems':2,'items':{'anyOf':[{'type':'number'},{'type':'null'}]}}}},
         'tools':[{'type':'function','function':{'name':'add',
           'parameters':{'type':'object','properties':{'myType':{'type':'string'}}}}}],
         'messages':[{'role':'system','content':'Add.'},
          {'role':'user','content':[{'type':'text','text':'Look'},
            {'type':'image_url','image_url':{'url':'data:image/png;base64,+/8='}}]},
          {'role':'assistant','content':'So far','tool_calls':[
            {'id':'c1','function':{'name':'add','arguments':{'a':1}}}]},
          {'role':'tool','tool_call_id':'c1','content':{'sum':1}}]}
        """);
    BareRequest chat = asked;
    post(
        RESPONSES,
        """
        {'temperature':0,'max_output_tokens':9,'reasoning':{'effort':'low'},'include':[],
         'tool_choice':{'type':'allowed_tools','mode':'required','tools':[{'name':'add'}]},
         'text':{'verbosity':'low','format':{'type':'json_schema','schema':{'type':'array',
           'maxItems':2,'items':{'anyOf':[{'type':'number'},{'type':'null'}]}}}},
         'tools':[{'type':'function','name':'other'},{'type':'function','name':'add',
           'parameters':{'type':'object','properties':{'myType':{'type':'string'}}}}],
         'instructions':'Add.','input':[
          {'role':'user','content':[{'type':'input_text','text':'Look'},
            {'type':'input_image','image_url':'data:image/png;base64,+/8='}]},
          {'type':'reasoning','id':'rs_1','summary':[]},
          {'type':'message','role':'assistant','content':[{'type':'output_text','text':'So far'}]},
          {'type':'function_call','call_id':'c1','name':'add','arguments':'{\\'a\\':1}'},
          {'type':'function_call_output','call_id':'c1','output':'{\\'sum\\':1}'}]}
        """);
    assertThat(asked).isEqualTo(chat);
    post(
        GEMINI,
        """
        {'generationConfig':{'temperature':0,'maxOutputTokens':9,
           'thinkingConfig':{'thinking_level':'LOW'},'responseMimeType':'application/json',
           'responseSchema':{'type':'ARRAY','max_items':'2','items':{'type':'NUMBER','nullable':true}}},
         'toolConfig':{'functionCallingConfig':{'mode':'ANY','allowedFunctionNames':['add']}},
         'tools':[{'functionDeclarations':[{'name':'other'},{'name':'add','parameters':
           {'type':'OBJECT','properties':{'myType':{'type':'STRING'}},'propertyOrdering':[]}}]}],
         'system_instruction':{'parts':{'text':'Add.'}},'contents':[
          {'parts':[{'text':'Look'},{'inlineData':{'mime_type':'image/png','data':'-_8='}}]},
          {'role':'model','parts':[{'text':'Hm','thought':true},{'text':'So'}]},
          {'role':'model','parts':[{'text':' far'},
            {'functionCall':{'id':'c1','name':'add','args':{'a':1}},'thoughtSignature':'S'}]},
          {'role':'user','parts':[{'functionResponse':{'name':'add','response':{'sum':1}}}]}]}
        """);
    assertThat(asked.request().toString()).isEqualTo(chat.request().toString());
    assertThat(asked.settings()).isEqualTo(chat.settings());
    assertThat(notices).isEmpty();
  }

  @Test
  void aResponseCanBeGoneOnFromByItsIdOrItsItems() {
    JsonNode first = Json.parseOrMissing(post(RESPONSES, "{'instructions':'Old.','input':'Hi'}"));
    String result = "{'type':'function_call_output','call_id':'c1','output':'1'}";
    post(RESPONSES, "{'previous_response_id':%s,'input':[%s]}".formatted(first.path("id"), result));
    Request byId = asked.request();
    post(
        RESPONSES,
        "{'input':[{'role':'user','content':'Hi'},{'id':%s},{'type':'item_reference','id':%s},%s]}"
            .formatted(first.at("/output/0/id"), first.at("/output/1/id"), result));

    assertThat(asked.request()).isEqualTo(byId);
    assertThat(byId.system()).isEmpty();
    assertThat(byId.messages())
        .hasSize(3)
        .startsWith(new Message.User("Hi"), new Message.Assistant("So", "", List.of(CALL), SIGNED));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        CHAT + "|" + HI,
        MESSAGES + "|" + HI,
        RESPONSES + "|'input':'Hi'",
        GEMINI + "|'contents':{'parts':{'text':'Hi'}}"
      })
  void idsAreTheSameAtEveryRunAndNeverTwiceInOne(String path, String fields) {
    Supplier<String> answer =
        () -> post(path, "{" + fields + "}").replaceAll("\"created(_at)?\":\\d+", "");
    List<String> run = List.of(answer.get(), answer.get());
    gateway = newGateway();
    assertThat(List.of(answer.get(), answer.get())).isEqualTo(run).doesNotHaveDuplicates();
  }

  @Test
  void aFieldThatIsDroppedAndASecondModelAreEachNamedOnce() {
    for (String model : List.of("a", "a", "b", "c")) {
      post(
          CHAT,
          "{%s,'model':'%s','verbosity':'low','prompt_cache_retention':'24h','temprature':1,'min_p':0}"
              .formatted(HI, model));
    }
    assertThat(notices)
        .containsExactly(
            "The model is not sent temprature, min_p.",
            "The code asks for both a and b. The same model answers both.");
    assertThatThrownBy(() -> BareRequest.read(json("{" + HI + ",'temprature':1}")))
        .hasMessageContaining("Did you mean temperature?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'enable_thinking':false | off
          'thinking':{'type':'disabled'} | off
          'thinking':{'type':'enabled'} | on
          'chat_template_kwargs':{'enable_thinking':true} | on
          'reasoning':{'effort':'high'} | high
          """)
  void eachVendorsFieldForThinkingIsRead(String field, String thinking) {
    post(CHAT, "{" + HI + "," + field + "}");
    assertThat(asked.limits().thinking()).isEqualTo(thinking);
  }

  @Test
  void speakersAreNamedToTheModelAndNotToARecording() {
    String talk =
        """
        {'messages':[{'role':'user','content':'Hi','name':'Ann'},
          {'role':'assistant','content':'Yes?','name':'Bob'},
          {'role':'user','content':'Go','name':'user'}]}
        """;
    post(CHAT, talk);
    assertThat(asked.request().messages())
        .containsExactly(
            new Message.User("Ann: Hi"),
            Message.User.aside("[The next reply is from Bob.]"),
            new Message.Assistant("Yes?", "", List.of(), null),
            new Message.User("Go"));
    assertThat(asked.unnamed())
        .isEqualTo(BareRequest.read(json(talk.replaceAll(",'name':'\\w+'", ""))).request());
  }

  @Test
  void instructionsAloneAndPlainDocumentsAreAUsersWords() {
    post(CHAT, "{'messages':[{'role':'system','content':'Hi'}]}");
    assertThat(asked.unnamed())
        .isEqualTo(new Request("", List.of(new Message.User("Hi")), List.of()));
    post(
        MESSAGES,
        "{'system':'','messages':[{'role':'user','content':[{'type':'document','title':'T','source':{'type':'text','data':'Hi'}}]}]}");
    assertThat(asked.request().messages()).containsExactly(new Message.User("T\n\nHi"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          /v1/messages | HI | /usage/cache_creation_input_tokens | 0
          /v1/chat/completions | HI | /usage/completion_tokens_details/reasoning_tokens | 0
          /v1/messages/count_tokens | HI | /input_tokens | 5
          /v1/responses/input_tokens | 'input':'Hi' | /input_tokens | 5
          /v1/models/g:countTokens | 'contents':{'parts':{'text':'Hi'}} | /totalTokens | 5
          /v1/models/g:streamGenerateContent | 'contents':{'parts':{'text':'Hi'}} | /0/candidates/0/content/parts/1/functionCall/args/a | 1
          /v1/models/g:batchEmbedContents | 'requests':[{'content':{'parts':[{'text':'Hi'}]}}] | /embeddings/0/values/1 | 2.0
          /v1/embeddings | 'input':'Hello','dimensions':2 | /usage/prompt_tokens | 2
          """)
  void anAnswerHasWhatClientsRead(String path, String fields, String place, String value) {
    JsonNode answer = Json.parseOrMissing(post(path, "{" + fields.replace("HI", HI) + "}"));
    assertThat(answer.at(place).asText()).isEqualTo(value);
  }

  @Test
  void codeCarriesSignedReasoningInTheMessage() {
    var said = new Message.Assistant("So", "Hm", List.of(), SIGNED);
    ObjectNode body = (ObjectNode) json("{" + HI + "}");
    body.withArrayProperty("messages").add(ChatMessages.write(said));
    assertThat(BareRequest.read(body).request().messages()).endsWith(said);
  }

  @ParameterizedTest
  @CsvSource({"chat", "responses", "messages"})
  void ourOwnClientReadsWhatOurServerWrites(String protocol) {
    try (var server = new LoopbackGateway(gateway, this)) {
      var options =
          new ModelOptions(
              "m",
              server.origin() + "/v1",
              "token",
              protocol,
              null,
              9,
              "on",
              null,
              any -> Optional.empty(),
              Map.of());
      var client = new ModelClient(new Network(options.variables(), Path::of));
      var request =
          new Request(
              "Add.",
              List.of(new Message.User("", List.of(new Part.Text("Look"), IMAGE))),
              List.of());

      Reply reply =
          Endpoint.resolve(options)
              .orElseThrow()
              .connect(client)
              .reply(request, any -> {}, new Cancellation());

      assertThat(asked.unnamed()).isEqualTo(request);
      assertThat(reply.usage()).isEqualTo(new Usage(7, 2, 3, null));
      assertThat(reply.message())
          .isEqualTo(new Message.Assistant("So", "Hm", List.of(CALL), reply.message().raw()));
    }
  }

  @Override
  public Reply reply(BareRequest request, String askedFor, Consumer<Event> events) {
    asked = request;
    var spaced = new ToolCall("c1", "add", "{\"a\": 1}");
    var said = new Message.Assistant("So", "Hm", List.of(spaced), SIGNED);
    return new Reply(said, new Usage(7, 2, 3, null), false, "m", Reply.Origin.LIVE);
  }

  @Override
  public void notice(Text sentence) {
    notices.add(sentence.english());
  }

  @Override
  public String modelName() {
    return "m";
  }

  @Override
  public List<float[]> embed(List<String> texts) {
    return List.of(new float[] {1, 2});
  }

  private static Gateway newGateway() {
    return new Gateway(new Secrets());
  }

  private String post(String path, String body) {
    ObjectNode request = Json.object().put("method", "POST").put("path", path);
    request.put("body", body.replace('\'', '"')).putObject("headers").put("x-api-key", "token");
    var answer = new StringBuilder();
    gateway.serve(request, this, part -> answer.append(part.path("text").asText()));
    return answer.toString();
  }

  private static JsonNode json(String singleQuoted) {
    return Json.parseOrMissing(singleQuoted.replace('\'', '"'));
  }
}
