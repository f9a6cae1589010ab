package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.iagent.AgentException;
import dev.iagent.AgentGateway;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * The replies in these recordings are scripted. To record a real model's, delete a file, and run
 * the test with a key such as DEEPSEEK_API_KEY in the environment.
 */
class ShopTest {
  private static final Path LANGCHAIN4J = Path.of("src/test/resources/langchain4j.jsonl");
  private static final Path SPRING_AI = Path.of("src/test/resources/spring-ai.jsonl");
  private static final String QUESTION = "What do 4 cups of oolong cost?";

  @Test
  void langChain4jLooksThePriceUp() {
    try (var gateway = AgentGateway.recordOnce(Path.of("src/test/resources/langchain4j.jsonl"))) {
      var shop = new LangChain4jShop(gateway.baseUrl(), "any", Map.of("oolong", 3));
      String answer = shop.answer("What do 4 cups of oolong cost?");
      assertTrue(answer.contains("12"), answer);
    }
  }

  @Test
  void springAiLooksThePriceUp() {
    try (var gateway = AgentGateway.recordOnce(SPRING_AI)) {
      var shop = new SpringAiShop(gateway.baseUrl(), "any", Map.of("oolong", 3));
      String answer = shop.answer(QUESTION);
      assertTrue(answer.contains("12"), answer);
    }
  }

  @Test
  void aChangedPriceIsNoticedThoughTheShopHidesTheError() {
    var gateway = AgentGateway.replay(LANGCHAIN4J);
    var shop = new LangChain4jShop(gateway.baseUrl(), "any", Map.of("oolong", 30));
    assertEquals("Sorry, please ask again later.", shop.answer(QUESTION));

    String miss = assertThrows(AgentException.class, gateway::close).getMessage();
    assertTrue(miss.contains("the result of price differs"), miss);
  }
}
