package dev.iagent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.core.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentTest {
  private final MockWebServer model = new MockWebServer();
  @TempDir Path folder;

  @BeforeEach
  void start() throws IOException {
    model.start();
  }

  @AfterEach
  void stop() {
    model.close();
  }

  private Agent.Builder builder() {
    return Agent.builder()
        .workspace(folder.resolve("work"))
        .setting("home", folder.resolve("home").toString())
        .setting("base_url", model.url("/v1").toString())
        .model("fake");
  }

  private void replyWith(ObjectNode delta) {
    ObjectNode chunk = Json.object();
    chunk.putArray("choices").addObject().put("finish_reason", "stop").set("delta", delta);
    chunk.putObject("usage").put("prompt_tokens", 10).put("completion_tokens", 2);
    model.enqueue(
        new MockResponse.Builder().body("data: " + chunk + "\n\ndata: [DONE]\n\n").build());
  }

  private void willCall(String tool, String arguments) {
    ObjectNode delta = Json.object();
    delta
        .putArray("tool_calls")
        .addObject()
        .putObject("function")
        .put("name", tool)
        .put("arguments", arguments);
    replyWith(delta);
  }

  @Test
  void aTaskGivesItsAnswerStepsUsageAndHistory() {
    willCall("calculator", "{\"expression\":\"25*4+15\"}");
    replyWith(Json.object().put("content", "115"));
    try (Agent agent = builder().tools("calculator").build()) {
      AgentResult result = agent.runAsync("What is 25 times 4 plus 15?").join();

      assertThat(
              List.of(result.answer(), result.steps(), result.inputTokens(), result.outputTokens()))
          .containsExactly("115", 2, 20L, 4L);
      assertThat(result.cost()).isEmpty();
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
    willCall("bash", "{\"command\":\"sleep 300\"}");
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
    var bash = AgentTool.of("bash", "", "{\"type\":\"object\"}", arguments -> "");
    assertThatThrownBy(() -> builder().tool(bash).build()).hasMessageContaining("already a tool");

    willCall("get_current_time", "{}");
    try (Agent agent = builder().maxSteps(1).build()) {
      assertThatThrownBy(() -> agent.run("Loop."))
          .isInstanceOf(AgentException.class)
          .hasMessageContaining("limit of 1 step");
    }
  }
}
