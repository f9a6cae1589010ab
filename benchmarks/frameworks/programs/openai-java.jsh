%maven com.openai:openai-java:4.111.0
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.helpers.ChatCompletionAccumulator;
import com.openai.models.chat.completions.*;

@JsonTypeName("add")
class Add {
  public int a;
  public int b;
}

var completions = OpenAIOkHttpClient.fromEnv().chat().completions();

String converse(Function<ChatCompletionCreateParams, ChatCompletion> ask) {
  var params = ChatCompletionCreateParams.builder().model("gpt-5").addTool(Add.class).addUserMessage(QUESTION);
  while (true) {
    var said = ask.apply(params.build()).choices().get(0).message();
    var calls = said.toolCalls().orElse(List.of());
    if (calls.isEmpty()) return said.content().orElseThrow();
    params.addMessage(said);
    for (var call : calls) {
      var add = call.asFunction().function().arguments(Add.class);
      params.addMessage(ChatCompletionToolMessageParam.builder()
          .toolCallId(call.asFunction().id()).contentAsJson(sum(add.a, add.b)).build());
    }
  }
}

var answer = converse(completions::create);
var streamed = converse(params -> {
  var whole = ChatCompletionAccumulator.create();
  completions.createStreaming(params).stream().forEach(whole::accumulate);
  return whole.chatCompletion();
});
