package com.example;

import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.SystemMessage;
import java.util.Map;

/** A shop's assistant, in LangChain4j. It knows nothing of iagent. */
public final class LangChain4jShop {
  interface Assistant {
    @SystemMessage("You work in a tea shop. Look prices up.")
    String answer(String question);
  }

  private final Map<String, Integer> prices;
  private final Assistant assistant;

  public LangChain4jShop(String baseUrl, String key, Map<String, Integer> prices) {
    this.prices = prices;
    var model =
        OpenAiChatModel.builder().baseUrl(baseUrl).apiKey(key).modelName("gpt-4o-mini").build();
    assistant = AiServices.builder(Assistant.class).chatModel(model).tools(this).build();
  }

  public String answer(String question) {
    try {
      return assistant.answer(question);
    } catch (RuntimeException e) {
      return "Sorry, please ask again later.";
    }
  }

  @Tool("Gives the price of an item, in dollars.")
  int price(String item) {
    return prices.get(item);
  }
}
