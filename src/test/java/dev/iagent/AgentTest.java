package dev.iagent;

import static dev.iagent.agent.ScriptedModel.calls;
import static dev.iagent.agent.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.iagent.agent.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentTest {
  private final ScriptedModel model = new ScriptedModel();
  private String url;
  @TempDir Path folder;

  @BeforeEach
  void start() throws IOException {
    url = model.serve(folder).get("IAGENT_BASE_URL");
  }

  @AfterEach
  void stop() {
    model.close();
  }

  private Agent.Builder builder() {
    return Agent.builder()
        .workspace(folder.resolve("work"))
        .setting("home", folder.resolve("home").toString())
        .setting("base_url", url)
        .model("fake");
  }

  @Test
  void aTaskGivesItsAnswerStepsUsageAndHistory() {
    model.will(calls("calculator", "{\"expression\":\"25*4+15\"}"));
    model.will(says("115"));
    try (Agent agent = builder().tools("calculator").build()) {
      AgentResult result = agent.runAsync("What is 25 times 4 plus 15?").join();

      assertThat(
              List.of(result.answer(), result.steps(), result.inputTokens(), result.outputTokens()))
          .containsExactly("115", 2, 20L, 4L);
      assertThat(result.cost()).isEmpty();
      assertThat(result.calls())
          .singleElement()
          .hasToString("calculator{\"expression\":\"25*4+15\"}");
      assertThat(agent.tools()).containsOnlyKeys("calculator");
      assertThat(agent.history())
          .extracting(AgentMessage::role)
          .containsExactly("user", "assistant", "tool", "assistant");
      assertThat(agent.history().get(2).text()).isEqualTo("115");
      agent.clear();
      assertThat(agent.history()).isEmpty();
    }
  }

  @Test
  void cancellingTheFutureEndsTheCommand() {
    model.will(calls("bash", "{\"command\":\"sleep 300\"}"));
    var called = new CompletableFuture<String>();
    AgentListener listener =
        new AgentListener() {
          @Override
          public void onCall(String tool, String arguments) {
            called.complete(tool);
          }
        };
    try (Agent agent = builder().listener(listener).build()) {
      var running = agent.runAsync("Sleep.");
      assertThat(called.join()).isEqualTo("bash");
      running.cancel(true);
      await().until(() -> agent.history().size() == 3);
      assertThat(agent.history().get(2).text()).contains("cancelled");
    }
  }

  @Test
  void mistakesAreNamed() {
    assertThatThrownBy(() -> builder().setting("max_step", "1").build())
        .isInstanceOf(AgentException.class)
        .hasMessageContaining("max_steps");
    assertThatThrownBy(() -> builder().setting("colour", "red").build())
        .hasMessageEndingWith("The reference lists the settings.");
    var bash = AgentTool.of("bash", "", "{\"type\":\"object\"}", arguments -> "");
    assertThatThrownBy(() -> builder().tool(bash).tool(bash).build())
        .hasMessageContaining("already a tool");

    model.will(calls("get_current_time", "{}"));
    try (Agent agent = builder().maxSteps(1).build()) {
      assertThatThrownBy(() -> agent.run("Loop."))
          .isInstanceOf(AgentException.class)
          .hasMessageContainingAll("limit of 1 step", "Builder.maxSteps");
    }
  }

  @Test
  void anOwnToolReplacesABuiltInAndTheHostsLoggingIsLeftAlone() {
    Handler console = Logger.getLogger("").getHandlers()[0];
    console.setLevel(Level.WARNING);
    model.will(calls("calculator", "{}"));
    model.otherwise(texts -> null);
    var own = AgentTool.of("calculator", "Mine.", "{\"type\":\"object\"}", arguments -> "mine");
    try (Agent agent = builder().tool(own).build()) {
      assertThat(agent.tools()).containsEntry("calculator", "Mine.");
      assertThatThrownBy(() -> agent.run("Add.")).hasMessageNotContaining("%");
      assertThat(agent.history().get(2).text()).isEqualTo("mine");
    }
    assertThat(console.getLevel()).isEqualTo(Level.WARNING);
  }

  @Test
  void aSlipInTheSettingsIsToldEvenIfTheToolsAreListedFirst() throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve("work")).resolve("iagent.yaml"), "temprature: 1");
    List<String> notices = new ArrayList<>();
    AgentListener listener =
        new AgentListener() {
          @Override
          public void onNotice(String text) {
            notices.add(text);
          }
        };

    try (Agent agent = builder().listener(listener).build()) {
      assertThat(agent.tools()).isNotEmpty();
    }

    assertThat(notices).singleElement().asString().contains("Did you mean temperature?");
  }

  record Order(String item, int count, Optional<String> note) {}

  static class Shop {
    final List<Order> orders = new ArrayList<>();

    @ToolMethod(value = "Places an order.", approve = true)
    int place(@ToolMethod.Param(name = "order", value = "What to buy") Order order) {
      orders.add(order);
      return orders.size();
    }
  }

  private static AgentModel replying(AgentMessage... replies) {
    var script = new ArrayDeque<>(List.of(replies));
    return (messages, tools) -> script.remove();
  }

  private static AgentMessage ordering(String item) {
    return AgentMessage.assistant(
        "", AgentCall.of("place", Map.of("order", Map.of("item", item, "count", "2"))));
  }

  @Test
  void methodsAreToolsBehindHooksAndAnApprover() {
    var shop = new Shop();
    AgentModel stub =
        replying(
            ordering("tea"), ordering("gold"), ordering("knife"), AgentMessage.assistant("Done."));
    try (Agent agent =
        builder()
            .model(stub)
            .tools()
            .toolsOf(shop)
            .beforeTool(call -> call.toString().contains("knife") ? "Too sharp." : null)
            .approver((call, reason) -> !call.toString().contains("gold"))
            .afterTool((call, text) -> "#" + text)
            .build()) {
      agent.run("Shop.");

      assertThat(shop.orders).containsExactly(new Order("tea", 2, Optional.empty()));
      assertThat(agent.history())
          .filteredOn(message -> message.role().equals("tool"))
          .extracting(AgentMessage::text)
          .containsExactly(
              "#1",
              "#The user refused this call.",
              "The hook beforeTool refused this call: Too sharp.");
    }
  }

  @Test
  void aRecordingAnswersTypedTasksAndBareRequestsWithNoModel() {
    Path file = folder.resolve("r.jsonl");
    AgentModel stub =
        replying(
            AgentMessage.assistant("{}"),
            AgentMessage.assistant("{\"item\": \"tea\", \"count\": 1}"),
            AgentMessage.assistant("Lima"));
    for (Agent.Builder builder :
        List.of(builder().model(stub).record(file), builder().model(replying()).replay(file))) {
      try (Agent agent = builder.build()) {
        assertThat(agent.run("One tea.", Order.class))
            .isEqualTo(new Order("tea", 1, Optional.empty()));
        assertThat(agent.ask("Peru?")).isEqualTo("Lima");
        assertThat(agent.history()).hasSize(4);
      }
    }
  }

  @Test
  void aMissInAReplayAsksNoModelAndSpeaksOfNoNotebook() {
    Path file = folder.resolve("r.jsonl");
    try (Agent agent =
        builder().model(replying(AgentMessage.assistant("Lima"))).record(file).build()) {
      agent.run("Peru?");
    }
    try (Agent agent = builder().replay(file).build()) {
      assertThatThrownBy(() -> agent.run("Chile?"))
          .isInstanceOf(AgentException.class)
          .hasMessageContainingAll("recorded: Peru?", "now:      Chile?", "record it again")
          .hasMessageNotContainingAny("%", "notebook", "cell");
    }
    assertThat(model.sent()).isEmpty();
  }

  @Test
  void aSavedHistoryKeepsItsCallsAndReachesTheModel() {
    Path file = folder.resolve("chat.jsonl");
    try (Agent agent =
        builder().model(replying(ordering("tea"), AgentMessage.assistant("Done."))).build()) {
      agent.run("Shop.");
      agent.saveHistory(file);
    }
    AgentModel echo =
        (messages, tools) ->
            AgentMessage.assistant(
                messages.get(2).calls().get(0).name() + " " + tools.get(0).schema());
    try (Agent agent = builder().model(echo).tools().toolsOf(new Shop()).build()) {
      agent.loadHistory(file);

      assertThat(agent.run("And?").answer())
          .startsWith("place {")
          .contains("What to buy", "\"required\":[\"item\",\"count\"]");
    }
  }
}
