%maven org.springframework.ai:spring-ai-bom:2.1.1
%maven org.springframework.ai:spring-ai-client-chat org.springframework.ai:spring-ai-openai
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.openai.OpenAiChatModel;
import org.springframework.ai.tool.annotation.Tool;

class Calculator {
  @Tool(description = "Adds two numbers.")
  int add(int a, int b) { return sum(a, b); }
}

var client = ChatClient.builder(OpenAiChatModel.builder().build()).defaultTools(new Calculator()).build();
var answer = client.prompt(QUESTION).call().content();
var streamed = client.prompt(QUESTION).stream().content().collect(Collectors.joining()).block();
