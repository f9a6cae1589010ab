%maven dev.langchain4j:langchain4j:1.19.0
%maven dev.langchain4j:langchain4j-open-ai:1.19.0
import dev.langchain4j.agent.tool.*;
import dev.langchain4j.model.openai.*;
import dev.langchain4j.service.*;

class Calculator {
  @Tool("Adds two numbers.")
  int add(int a, int b) { return sum(a, b); }
}

interface Assistant {
  String ask(String question);
  TokenStream stream(String question);
}

var key = System.getenv("OPENAI_API_KEY");
var assistant = AiServices.builder(Assistant.class)
    .chatModel(OpenAiChatModel.builder().apiKey(key).modelName("gpt-5").build())
    .streamingChatModel(OpenAiStreamingChatModel.builder().apiKey(key).modelName("gpt-5").build())
    .tools(new Calculator())
    .build();
var answer = assistant.ask(QUESTION);

var streamed = new StringBuffer();
var done = new CompletableFuture<Void>();
assistant.stream(QUESTION)
    .onPartialResponse(streamed::append)
    .onCompleteResponse(whole -> done.complete(null))
    .onError(done::completeExceptionally)
    .start();
done.get();
