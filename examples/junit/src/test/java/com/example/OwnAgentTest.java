package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.iagent.Agent;
import dev.iagent.AgentCall;
import dev.iagent.AgentMessage;
import dev.iagent.AgentModel;
import dev.iagent.AgentResult;
import dev.iagent.ToolMethod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** iagent's own agent, with a stub for its model. */
class OwnAgentTest {
  record Order(String item, int cups) {}

  @ToolMethod("Gives the price of an order, in dollars.")
  int price(Order order) {
    return 3 * order.cups();
  }

  @Test
  void itWritesTheBill(@TempDir Path workspace, @TempDir Path home) throws IOException {
    AgentModel stub =
        (messages, tools) ->
            switch (messages.size()) {
              case 2 -> calling("price", Map.of("order", new Order("oolong", 4)));
              case 4 ->
                  calling(
                      "write_file", Map.of("path", "bill.txt", "content", messages.get(3).text()));
              default -> AgentMessage.assistant("Done.");
            };
    Agent.Builder builder = Agent.builder().workspace(workspace).setting("home", home.toString());

    try (Agent agent = builder.model(stub).toolsOf(this).build()) {
      AgentResult result = agent.run("Write the bill for 4 cups of oolong.");
      assertEquals(
          List.of("price", "write_file"), result.calls().stream().map(AgentCall::name).toList());
    }
    assertEquals("12", Files.readString(workspace.resolve("bill.txt")));
  }

  private static AgentMessage calling(String tool, Map<String, ?> arguments) {
    return AgentMessage.assistant("", AgentCall.of(tool, arguments));
  }
}
