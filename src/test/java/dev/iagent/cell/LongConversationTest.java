package dev.iagent.cell;

import static dev.iagent.agent.FakeServer.KEY;
import static dev.iagent.agent.FakeServer.systemPrompt;
import static dev.iagent.agent.Served.bash;
import static dev.iagent.agent.Served.call;
import static dev.iagent.agent.Served.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Served;
import dev.iagent.util.Json;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Long conversations, and looking inside them. */
class LongConversationTest extends KernelFixture {
  @BeforeEach
  void summariseWhenAsked() {
    model.otherwise(
        request -> text(systemPrompt(request).startsWith("Summarise") ? "SUMMARY" : "OK."));
  }

  @Test
  void historyTurnsKeepsAWindow() {
    agent.ok("%config history_turns=1");
    model.will(text("First."), call("get_current_time"));
    List.of("One", "Two", "Three").forEach(agent::ok);
    assertThat(model.sent("user")).containsExactly("Two", "Three");
    assertThat(model.sent("tool")).hasSize(1);
    agent.ok("%config history_turns=\nFour");
    assertThat(model.sent("user")).hasSize(4);
  }

  @Test
  void oldTurnsAreSummarisedVisiblyAndItReplays() {
    List<String> tasks =
        Stream.of("aaa ", "bbb ", "ccc ")
            .map(word -> "%agent --tools none " + word.repeat(900))
            .toList();
    agent.ok("%config context_window=3000\n%record r.jsonl");
    assertThat(agent.ok(tasks.get(0), "0").text()).doesNotContain("SUMMARY");
    assertThat(agent.ok(tasks.get(1), "1").text()).doesNotContain("SUMMARY");
    assertThat(agent.ok(tasks.get(2), "2").text()).contains("SUMMARY");
    assertThat(model.sent("user"))
        .singleElement()
        .asString()
        .contains("SUMMARY", "ccc")
        .doesNotContain("aaa");

    Notebook later = keyless();
    later.ok("%replay r.jsonl --strict");
    tasks.subList(0, 2).forEach(later::ok);
    assertThat(later.ok(tasks.get(2)).text()).contains("SUMMARY");
    assertThat(later.ok("%context").text()).contains("Summary ");

    agent.ok("%agent --tools none Short", "2");
    assertThat(model.sent("user").get(0)).contains("aaa");
  }

  @Test
  void contextShowsPartsAndTheExactRequestAndCompacts() {
    agent.ok("%config context_window=10000\n%record r.jsonl\nOne");
    assertThat(agent.ok("!echo hi\n%context").text())
        .contains("System prompt", "Tools", "History", "Direct", "Free");

    String[] headAndBody = agent.ok("%context --raw").text().split("\n\n", 2);
    assertThat(headAndBody[0]).contains(model.url(), "Bearer").doesNotContain(KEY);
    agent.ok("(your next task)");
    assertThat(Json.parseOrMissing(headAndBody[1])).isEqualTo(model.request(-1));

    assertThat(agent.ok("%context --compact").text()).contains("SUMMARY");
    agent.ok("Three");
    assertThat(model.sent("user").toString()).doesNotContain("One");

    Notebook later = keyless();
    later.ok("%replay r.jsonl --strict\n%agent One\n%agent (your next task)");
    assertThat(later.ok("%context --compact").text()).contains("SUMMARY");
    later.ok("Three");
  }

  @Test
  void maxCostStopsARun() {
    Served costly = call("get_current_time").inputTokens(100_000);
    model.otherwise(request -> costly);
    assertThat(agent.error("%config model=gpt-4o max_cost=0.6\nLoop")).contains("max_cost");
    assertThat(model.requests()).hasSize(3);
    model.will(costly, text("Done."));
    assertThat(agent.ok("%config model=fake\nLoop").text()).contains("price is unknown");
  }

  @Test
  void outputGrowsInProportionToSteps() {
    agent.ok("%config guard_rails=off"); // They would stop both runs at the sixth repeat.
    assertThat(sizeOf(100)).isLessThan(4.2 * sizeOf(25));
  }

  private double sizeOf(int steps) {
    model.willRepeat(steps, call("calculator", "expression", "9^900")).will(text("Done."));
    Ran ran = agent.ok("%agent --fresh --max-steps 200 Loop");
    assertThat(ran.outputs()).hasSizeLessThan(50);
    return ran.html().length();
  }

  @Test
  void aKnownModelsWindowStartsASummary() {
    agent.ok("%config model=gpt-4o");
    assertThat(agent.ok("%context").text()).contains("128,000");
    model.will(text("word ".repeat(200)).inputTokens(110_000), text("A summary."));
    agent.ok("First");
    agent.ok("Second");
    assertThat(model.sent("user").get(0)).contains("A summary.");
  }

  @Test
  void ollamasWindowKeepsTheTaskInEveryRequest() {
    model.page("/api/ps", "{\"models\": [{\"name\": \"m:latest\", \"context_length\": 4096}]}");
    write("a.txt", "word ".repeat(600));
    var steps = new AtomicInteger();
    model.otherwise(
        request -> {
          if (!request.has("tools")) {
            return text("The task is to read.").inputTokens(tokens(request));
          }
          int step = steps.incrementAndGet();
          return (step <= 6 ? bash("cat a.txt; echo " + step) : text("Read."))
              .inputTokens(tokens(request));
        });
    Notebook notebook = start(Map.of("OLLAMA_HOST", model.host(), "IAGENT_MODEL", "ollama/m"));
    assertThat(notebook.ok("Read it six times").text())
        .contains("only 4,096 tokens", "Read.")
        .doesNotContain("dropped");
    assertThat(model.requests()).map(LongConversationTest::tokens).allMatch(count -> count <= 4096);
    assertThat(model.sent("user").get(0)).contains("The task is to read.");
  }

  private static int tokens(JsonNode request) {
    return request.toString().length() / 4;
  }
}
