%maven com.anthropic:anthropic-java:3.27.0
import com.anthropic.client.okhttp.AnthropicOkHttpClient;
import com.anthropic.helpers.BetaMessageAccumulator;
import com.anthropic.models.beta.messages.*;

class Add {
  public int a;
  public int b;
}

var messages = AnthropicOkHttpClient.fromEnv().beta().messages();

String converse(Function<MessageCreateParams, BetaMessage> ask) {
  var params = MessageCreateParams.builder()
      .model("claude-sonnet-4-5").maxTokens(1000).addTool(Add.class).addUserMessage(QUESTION);
  while (true) {
    var said = ask.apply(params.build());
    var calls = said.content().stream().flatMap(block -> block.toolUse().stream()).toList();
    if (calls.isEmpty()) return said.content().get(0).asText().text();
    params.addMessage(said).addUserMessageOfContentBlockParams(calls.stream()
        .map(call -> BetaToolResultBlockParam.builder().toolUseId(call.id())
            .contentAsJson(sum(call.input(Add.class).a, call.input(Add.class).b)).build())
        .map(BetaContentBlockParam::ofToolResult)
        .toList());
  }
}

var answer = converse(messages::create);
var streamed = converse(params -> {
  var whole = BetaMessageAccumulator.create();
  messages.createStreaming(params).stream().forEach(whole::accumulate);
  return whole.message();
});
