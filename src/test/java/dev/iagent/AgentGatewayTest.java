package dev.iagent;

import static dev.iagent.agent.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.ScriptedModel;
import dev.iagent.util.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentGatewayTest {
  private static final AgentModel ECHO =
      (messages, tools) ->
          AgentMessage.assistant("Re: " + messages.get(messages.size() - 1).text());

  private final HttpClient client = HttpClient.newHttpClient();
  @TempDir Path folder;
  private Path file;

  @BeforeEach
  void name() {
    file = folder.resolve("recordings/r.jsonl");
  }

  private AgentGateway.Builder builder() {
    return AgentGateway.builder().setting("home", folder.resolve("home").toString());
  }

  private CompletableFuture<HttpResponse<String>> send(AgentGateway to, String route, String body) {
    return client.sendAsync(
        HttpRequest.newBuilder(URI.create(to.baseUrl() + route))
            .POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private static String chat(String prompt) {
    return "{'model':'m','max_tokens':9,'messages':[{'role':'user','content':'" + prompt + "'}]}";
  }

  /** Gives the answer or the error, as a framework that swallows errors would. */
  private String ask(AgentGateway gateway, String prompt) {
    JsonNode reply =
        Json.parseOrMissing(send(gateway, "/chat/completions", chat(prompt)).join().body());
    return reply.at("/choices/0/message/content").asText(reply.at("/error/message").asText());
  }

  private void record(String... prompts) {
    try (var gateway = builder().model(ECHO).record(file)) {
      Stream.of(prompts).forEach(prompt -> ask(gateway, prompt));
    }
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  @Test
  void itRecordsOnceAndThenAsksNoModel() throws IOException {
    try (var model = new ScriptedModel().will(says("利马"))) {
      var builder =
          builder().setting("base_url", model.serve(folder).get("IAGENT_BASE_URL")).model("fake");
      for (int run = 0; run < 2; run++) {
        try (var gateway = builder.recordOnce(file)) {
          assertThat(ask(gateway, "秘鲁？")).isEqualTo("利马");
        }
      }
      var gateway = builder.recordOnce(file);
      ask(gateway, "Chile?");
      assertThatThrownBy(gateway::close).isInstanceOf(AgentException.class);
      assertThat(model.sent()).hasSize(1);
    }
    assertThat(files()).containsExactly(file);
  }

  @Test
  void oneAddressSuitsEveryClient() {
    for (boolean records : List.of(true, false)) {
      try (var gateway = records ? builder().model(ECHO).record(file) : AgentGateway.replay(file)) {
        for (String route :
            List.of("/chat/completions", "/v1/chat/completions", "/messages", "/v1/messages")) {
          assertThat(send(gateway, route, chat(route)).join().body()).contains("Re: " + route);
        }
      }
    }
  }

  @Test
  void aSwallowedMissFailsTheCloseOnceAndShowsTheDifference() {
    record("Peru?", "Peru, again?");
    var gateway = AgentGateway.replay(file);
    assertThat(ask(gateway, "Peru?")).isEqualTo("Re: Peru?");
    String told = ask(gateway, "Peru, once more?");
    ask(gateway, "Peru?");

    assertThatThrownBy(gateway::close)
        .isInstanceOf(AgentException.class)
        .hasMessage(told)
        .hasMessageContainingAll("recorded: Peru", "now:      Peru, once more?", "record it again")
        .satisfies(e -> assertThat(e.getSuppressed()[0]).hasMessageContaining("asked more often"));
    gateway.close();
  }

  @Test
  void theOrderOfToolsDoesNotCountButEachToolDoes() {
    String price = "{'type':'function','function':{'name':'price','description':'In dollars.'}}";
    String order = "{'type':'function','function':{'name':'order'}}";
    String body = "{'messages':[{'role':'user','content':'Tea?'}],'tools':[%s,%s]}";
    try (var gateway = builder().model(ECHO).record(file)) {
      send(gateway, "/chat/completions", body.formatted(price, order)).join();
    }
    var gateway = AgentGateway.replay(file);
    assertThat(send(gateway, "/chat/completions", body.formatted(order, price)).join().body())
        .contains("Re: Tea?");
    send(gateway, "/chat/completions", body.formatted(order, price.replace("dollars", "yuan")))
        .join();

    assertThatThrownBy(gateway::close).hasMessageContainingAll("the tool price differs", "yuan");
  }

  @Test
  void aReplayAsksNoEmbeddingModelEither() throws IOException {
    try (var server = new MockWebServer()) {
      server.enqueue(
          new MockResponse.Builder()
              .body("{\"data\":[{\"index\":0,\"embedding\":[1,0]}]}")
              .build());
      server.start();
      var builder =
          builder()
              .setting("base_url", server.url("/v1").toString())
              .setting("embedding_model", "e");
      try (var gateway = builder.record(file)) {
        send(gateway, "/embeddings", "{'input':'tea'}").join();
      }
      var gateway = builder.replay(file);
      assertThat(send(gateway, "/embeddings", "{'input':'tea'}").join().body())
          .contains("[1.0,0.0]");
      server.enqueue(new MockResponse.Builder().code(400).build());
      send(gateway, "/embeddings", "{'input':'milk'}").join();

      assertThatThrownBy(gateway::close)
          .hasMessageContainingAll("no embedding of “milk”", "record it again");
      assertThat(server.getRequestCount()).isOne();
    }
  }

  @Test
  void aRecordingThatFailsHalfWayLeavesTheOldOneAndKeepsWhatWasPaidFor() throws IOException {
    record("Old?");
    String old = Files.readString(file);
    try (var model = new ScriptedModel().will(says("Paid.")).otherwise(texts -> null)) {
      String url = model.serve(folder).get("IAGENT_BASE_URL");
      var gateway = builder().setting("base_url", url).model("fake").record(file);
      ask(gateway, "New?");
      assertThat(ask(gateway, "More?")).contains("401").doesNotContain("%");

      assertThatThrownBy(gateway::close)
          .hasMessageContainingAll("401", "r.jsonl is as it was", "unfinished-r.jsonl");
    }
    assertThat(file).hasContent(old);
    assertThat(files())
        .filteredOn(each -> each.endsWith("unfinished-r.jsonl"))
        .singleElement()
        .satisfies(aside -> assertThat(aside).content().contains("Paid."));
  }

  @Test
  void aReplacedRecordingIsKeptInHome() throws IOException {
    record("Old?");
    record("New?");

    assertThat(file).content().contains("New?").doesNotContain("Old?");
    assertThat(files())
        .filteredOn(each -> !each.equals(file))
        .singleElement()
        .satisfies(copy -> assertThat(copy).content().contains("Old?"));
  }

  @Test
  void whatAnOwnModelThrowsFailsTheCloseAndMakesNoFile() {
    var thrown = new AssertionError("Not that.");
    AgentModel picky =
        (messages, tools) -> {
          if (messages.get(0).text().equals("Bad?")) {
            throw thrown;
          }
          return AgentMessage.assistant("Good.");
        };
    var gateway = builder().model(picky).recordOnce(file);
    ask(gateway, "Good?");
    assertThat(ask(gateway, "Bad?")).contains("Not that.");

    assertThatThrownBy(gateway::close)
        .hasMessageContaining("was not made")
        .cause()
        .isSameAs(thrown);
    assertThat(file).doesNotExist();
  }

  @Test
  void aReplyThatTheClientDidNotWaitForIsRecorded() {
    var asked = new CompletableFuture<Void>();
    var hungUp = new CompletableFuture<Void>();
    AgentModel slow =
        (messages, tools) -> {
          asked.complete(null);
          hungUp.join();
          return AgentMessage.assistant("Late.");
        };
    try (var gateway = builder().model(slow).record(file)) {
      var unused =
          send(gateway, "/chat/completions", chat("Now?"))
              .whenComplete((reply, failure) -> hungUp.complete(null));
      asked.join();
    }
    assertThat(file).content().contains("Late.");
  }

  @Test
  void gatewaysRunSideBySideAndLeaveNoThread() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    List<String> prompts = IntStream.range(0, 8).mapToObj(i -> "Question " + i).toList();
    try (var gateway = builder().model(ECHO).record(file)) {
      prompts.stream()
          .map(prompt -> send(gateway, "/chat/completions", chat(prompt)))
          .toList()
          .forEach(CompletableFuture::join);
      assertThatThrownBy(() -> AgentGateway.recordOnce(file))
          .hasMessageContaining("Another gateway is recording");
    }
    List<AgentGateway> gateways = prompts.stream().map(any -> AgentGateway.replay(file)).toList();
    gateways.parallelStream()
        .forEach(
            gateway ->
                prompts.forEach(
                    prompt -> assertThat(ask(gateway, prompt)).isEqualTo("Re: " + prompt)));
    gateways.forEach(AgentGateway::close);

    await()
        .until(
            () ->
                Thread.getAllStackTraces().keySet().stream()
                    .noneMatch(
                        thread ->
                            thread.getName().startsWith("iagent") && !before.contains(thread)));
  }

  @Test
  void aWrongFileIsNamedAtOnceAndLeftAlone() throws IOException {
    assertThatThrownBy(() -> AgentGateway.replay(file))
        .isInstanceOf(AgentException.class)
        .hasMessageContainingAll("r.jsonl", "no such file");
    Path notes = Files.writeString(folder.resolve("notes.txt"), "Mine.");
    assertThatThrownBy(() -> builder().record(notes)).hasMessageContaining("is not a recording");
    assertThatThrownBy(() -> AgentGateway.replay(notes))
        .isInstanceOf(AgentException.class)
        .hasMessageContaining("notes.txt");
    assertThatThrownBy(() -> builder().record(folder)).hasMessageContaining("it is a folder");
    assertThat(notes).hasContent("Mine.");
  }
}
