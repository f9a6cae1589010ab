package com.example;

import java.util.Map;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.openai.OpenAiChatModel;
import org.springframework.ai.openai.OpenAiChatOptions;
import org.springframework.ai.tool.annotation.Tool;

/** The same assistant, in Spring AI. */
public final class SpringAiShop {
  private final Map<String, Integer> prices;
  private final ChatClient client;

  public SpringAiShop(String baseUrl, String key, Map<String, Integer> prices) {
    this.prices = prices;
    var options =
        OpenAiChatOptions.builder().baseUrl(baseUrl).apiKey(key).model("gpt-4o-mini").build();
    client =
        ChatClient.builder(OpenAiChatModel.builder().options(options).build())
            .defaultSystem("You work in a tea shop. Look prices up.")
            .defaultTools(this)
            .build();
  }

  public String answer(String question) {
    return client.prompt(question).call().content();
  }

  @Tool(description = "Gives the price of an item, in dollars.")
  int price(String item) {
    return prices.get(item);
  }
}
