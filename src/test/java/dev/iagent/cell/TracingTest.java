package dev.iagent.cell;

import static dev.iagent.agent.Served.bash;
import static dev.iagent.agent.Served.call;
import static dev.iagent.agent.Served.refusal;
import static dev.iagent.agent.Served.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.FakeServer;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs as OTLP, in a file and at a collector. */
class TracingTest extends KernelFixture {
  private static final String MISSED = "Not all runs have reached the collector";

  private final MockWebServer collector = new MockWebServer();
  private final List<RecordedRequest> received = new CopyOnWriteArrayList<>();
  private volatile Callable<MockResponse> answer = new MockResponse.Builder()::build;
  private String url;

  @BeforeEach
  void startTheCollector() throws IOException {
    collector.setDispatcher(
        new mockwebserver3.Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            received.add(request);
            try {
              return answer.call();
            } catch (Exception e) {
              throw new IllegalStateException(e);
            }
          }
        });
    collector.start(InetAddress.getLoopbackAddress(), 0);
    url = "http://127.0.0.1:" + collector.getPort();
  }

  @AfterEach
  void stopTheCollector() {
    hold.countDown();
    collector.close();
  }

  private Notebook with(String... namesAndValues) {
    var variables = new HashMap<>(model.variables());
    for (int i = 0; i < namesAndValues.length; i += 2) {
      variables.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return start(variables);
  }

  private static List<JsonNode> spansIn(String document) {
    return Json.parseOrMissing(document)
        .at("/resourceSpans/0/scopeSpans/0/spans")
        .valueStream()
        .toList();
  }

  private List<JsonNode> exported() {
    agent.ok("%runs export runs.json");
    return spansIn(read("runs.json"));
  }

  /** Waits for so many spans. */
  private List<JsonNode> sent(int count) {
    Supplier<List<JsonNode>> all =
        () -> received.stream().flatMap(each -> spansIn(each.getBody().utf8()).stream()).toList();
    Ran.waitUntil(() -> all.get().size() >= count);
    return all.get();
  }

  private static List<String> column(List<JsonNode> spans, String field) {
    return spans.stream().map(span -> span.path(field).asText()).toList();
  }

  private static String attribute(JsonNode span, String key) {
    return span.path("attributes")
        .valueStream()
        .filter(each -> each.path("key").asText().equals(key))
        .map(each -> each.path("value").elements().next().asText())
        .collect(Collectors.joining(" and "));
  }

  private static String json(String text) {
    return Json.parseOrMissing(text.replace('\'', '"')).toString();
  }

  @Test
  void aTaskIsAnAgentWithItsRequestsAndCalls() {
    write("a.txt", "茶");
    model.will(call("read_file", "path", "a.txt"), bash("echo no; exit 3"), text("Tea."));
    agent.ok("What is in it?");
    List<JsonNode> spans = exported();

    assertThat(column(spans, "name"))
        .containsExactly(
            "invoke_agent iagent",
            "chat fake",
            "execute_tool read_file",
            "chat fake",
            "execute_tool bash",
            "chat fake");
    JsonNode task = spans.get(0);
    assertThat(column(spans, "kind")).containsExactly("1", "3", "1", "3", "1", "3");
    assertThat(column(spans, "traceId"))
        .containsOnly(task.path("traceId").asText())
        .allMatch(id -> id.matches("[0-9a-f]{32}"));
    assertThat(column(spans, "spanId"))
        .doesNotHaveDuplicates()
        .allMatch(id -> id.matches("[0-9a-f]{16}"));
    assertThat(task.has("parentSpanId")).isFalse();
    assertThat(column(spans.subList(1, 6), "parentSpanId"))
        .containsOnly(task.path("spanId").asText());
    assertThat(column(spans, "startTimeUnixNano")).isSorted().allMatch(time -> time.length() == 19);
    assertThat(attribute(task, "gen_ai.usage.input_tokens")).isEqualTo("300");
    assertThat(attribute(task, "iagent.run")).isEqualTo("1");
    assertThat(attribute(task, "gen_ai.input.messages")).contains("What is in it?");
    assertThat(attribute(task, "gen_ai.output.messages"))
        .isEqualTo(
            json(
                "[{'role':'assistant','parts':[{'type':'text','content':'Tea.'}],'finish_reason':'stop'}]"));

    String id = attribute(spans.get(2), "gen_ai.tool.call.id");
    JsonNode told = Json.parseOrMissing(attribute(spans.get(3), "gen_ai.input.messages"));
    assertThat(told.get(1).toString())
        .isEqualTo(
            json(
                "{'role':'assistant','parts':[{'type':'tool_call','id':'"
                    + id
                    + "','name':'read_file','arguments':{'path':'a.txt'}}]}"));
    assertThat(told.at("/2/parts/0/type").asText()).isEqualTo("tool_call_response");
    assertThat(told.at("/2/parts/0/response").asText())
        .contains("茶")
        .isEqualTo(attribute(spans.get(2), "gen_ai.tool.call.result"));
    assertThat(attribute(spans.get(3), "gen_ai.usage.input_tokens")).isEqualTo("100");
    assertThat(attribute(spans.get(3), "gen_ai.tool.definitions"))
        .contains("read_file", "parameters");
    assertThat(attribute(spans.get(3), "iagent.replayed")).isEqualTo("false");
    assertThat(spans.stream().filter(span -> span.has("status"))).containsExactly(spans.get(4));
    assertThat(spans.get(4).at("/status/message").asText()).contains("no");
    assertThat(attribute(spans.get(4), "error.type")).isEqualTo("tool_error");
  }

  @Test
  void aRefusedRequestAndItsTaskAreErrors() {
    model.will(refusal(400, "{\"error\": {\"message\": \"Too rude\"}}"));
    agent.error("Hi");
    assertThat(exported())
        .hasSize(2)
        .allMatch(span -> span.at("/status/code").asInt() == 2)
        .allMatch(span -> span.at("/status/message").asText().contains("Too rude"));
  }

  @Test
  void aForkLinksToItsOrigin() {
    model.will(bash("true"));
    agent.ok("Hi");
    agent.ok("%fork 2 --hint Think.");
    List<JsonNode> spans = exported();
    JsonNode fork = spans.get(4);

    assertThat(column(spans.subList(4, spans.size()), "name"))
        .containsExactly("invoke_agent iagent", "chat fake");
    assertThat(fork.path("traceId")).isNotEqualTo(spans.get(0).path("traceId"));
    assertThat(fork.path("links"))
        .containsExactly(spans.get(0).<ObjectNode>deepCopy().retain("traceId", "spanId"));
    assertThat(
            Stream.of("iagent.run", "iagent.fork.of", "iagent.fork.step", "input.value")
                .map(key -> attribute(fork, key)))
        .containsExactly("2", "1", "2", "Hi");
    assertThat(attribute(spans.get(5), "gen_ai.input.messages")).contains("Hi", "bash", "Think.");
  }

  @Test
  void codeThatOnlyEmbedsIsARun() {
    answer =
        () ->
            new MockResponse.Builder()
                .body(json("{'data': [{'embedding': [1]}], 'usage': {'prompt_tokens': 7}}"))
                .build();
    agent =
        start(
            Map.of(
                "IAGENT_BASE_URL",
                url + "/v1",
                "IAGENT_MODEL",
                "fake",
                "IAGENT_EMBEDDING_MODEL",
                "near"));
    agent.ok("%%python\nfrom iagent import embed\nembed(['tea'])");
    assertThat(agent.run("%runs") + agent.run("%runs show")).contains("Embedded 1 text");
    List<JsonNode> spans = exported();
    assertThat(column(spans, "name")).containsExactly("code", "embeddings near");
    assertThat(spans.get(1).path("parentSpanId")).isEqualTo(spans.get(0).path("spanId"));
    assertThat(attribute(spans.get(1), "gen_ai.usage.input_tokens")).isEqualTo("7");
  }

  @Test
  void aReplayedReplySaysSo() {
    agent.ok("%record r.jsonl");
    agent.ok("Hi");
    agent = keyless();
    agent.ok("%replay r.jsonl");
    agent.ok("Hi");
    assertThat(attribute(exported().get(1), "iagent.replayed")).isEqualTo("true");
  }

  @ParameterizedTest
  @CsvSource({"deepseek/v3,deepseek,v3", "gemini/pro,gcp.gemini,pro", "Qwen/Q3,custom,Qwen/Q3"})
  void aProvidersNameIsTakenOffItsModel(String shown, String provider, String name) {
    agent.ok("%record r.jsonl");
    agent.ok("Hi");
    write("other.jsonl", read("r.jsonl").replace("\"fake\"", "\"" + shown + "\""));
    agent = keyless();
    agent.ok("%replay other.jsonl");
    agent.ok("Hi");
    assertThat(exported())
        .allMatch(span -> attribute(span, "gen_ai.provider.name").equals(provider))
        .allMatch(span -> attribute(span, "gen_ai.request.model").equals(name));
  }

  @Test
  void aLongConversationIsNotRepeatedWhole() {
    write("a.txt", ("x".repeat(99) + "\n").repeat(100));
    IntStream.range(0, 8)
        .forEach(i -> model.will(call("read_file", "path", "a.txt", "limit", 100 + i)));
    agent.ok("Read it.");
    List<JsonNode> spans = exported();
    JsonNode last = spans.get(spans.size() - 1);
    String input = attribute(last, "gen_ai.input.messages");

    assertThat(input.length()).isBetween(30_000, 45_000);
    assertThat(input).contains("\"limit\":107").doesNotContain("\"limit\":100");
    assertThat(
            Json.parseOrMissing(input).size()
                + Integer.parseInt(attribute(last, "iagent.messages_left_out")))
        .isEqualTo(17);
  }

  @Test
  void keysAreMaskedEvenWhereALongTextIsCut() {
    String key = FakeServer.KEY;
    agent.ok("%config otlp_endpoint=" + url);
    model.will(call("ls", key, key), text("a".repeat(15_990) + key + "b".repeat(40_000)));
    agent.ok("My key is " + key);
    exported();
    assertThat(List.of(read("runs.json"), sent(4).toString()))
        .allSatisfy(
            all ->
                assertThat(all)
                    .contains(Secrets.MASK, "characters cut")
                    .doesNotContain(key.substring(0, 9)));
  }

  @Test
  void anExportReplacesOnlyAnExportAndKeepsThat() {
    assertThat(agent.error("%runs export runs.json")).contains("no run yet");
    agent.ok("Hi");
    write("notes.json", "{}");
    assertThat(agent.error("%runs export notes.json")).contains("is not an export");
    assertThat(read("notes.json")).isEqualTo("{}");
    assertThat(agent.error("%runs export .")).contains("folder");
    assertThat(agent.error("%runs export")).contains("Name a file");

    assertThat(agent.run("%runs export new/runs.json"))
        .contains("Wrote 1 run")
        .doesNotContain("old");
    String first = read("new/runs.json");
    agent.ok("Again");
    String said = agent.run("%runs export new/runs.json");
    assertThat(said).contains("Wrote 2 runs");
    assertThat(read(Path.of(said.replaceFirst("(?s).* as `?(\\S+runs.json).*", "$1"))))
        .isEqualTo(first);
  }

  @Test
  void whatIsSentIsWhatIsExported() {
    agent.ok("%config otlp_endpoint=" + url + "/otel/ otlp_headers='X-Key: px4f9a7Qz2'");
    agent.ok("!echo no run");
    model.will(bash("true"));
    agent.ok("Hi");
    agent.ok("%%python\nfrom iagent import *\nllm('One')\nagent('Two')\ntools.ls()");
    List<JsonNode> spans = exported();

    assertThat(column(spans.subList(4, spans.size()), "name"))
        .containsExactly(
            "code", "chat fake", "invoke_agent iagent", "chat fake", "execute_tool ls");
    assertThat(spans.get(5).path("parentSpanId")).isEqualTo(spans.get(4).path("spanId"));
    assertThat(new HashSet<>(column(spans, "traceId"))).hasSize(2);
    assertThat(sent(9)).containsExactlyInAnyOrderElementsOf(spans);
    assertThat(received.get(0).getTarget()).isEqualTo("/otel/v1/traces");
    assertThat(received.get(0).getHeaders().get("X-Key")).isEqualTo("px4f9a7Qz2");
    assertThat(agent.run("!echo px4f9a7Qz2")).doesNotContain("px4f9a7Qz2");
  }

  @Test
  void eachComparedRunIsATrace() {
    with("IAGENT_OTLP_ENDPOINT", url + "/v1/traces").ok("%%compare fake --runs 3\nHi");
    assertThat(new HashSet<>(column(sent(6), "traceId"))).hasSize(3);
    assertThat(received.get(0).getTarget()).isEqualTo("/v1/traces");
  }

  @ParameterizedTest
  @CsvSource({"401,otlp_headers", "307,HTTP 307", "200,refused some", "0,did not answer"})
  void aFailingCollectorIsToldOfOnce(int status, String words) {
    String body = "{\"partialSuccess\": {\"rejectedSpans\": \"1\"}}";
    answer =
        () ->
            new MockResponse.Builder().code(status).addHeader("Location", "/on").body(body).build();
    agent.ok("%config otlp_endpoint=" + url);
    if (status == 0) {
      collector.close();
    }
    var shown = new StringBuilder();
    Ran.waitUntil(() -> shown.append(agent.run("Hi")).toString().contains(MISSED));
    shown.append(agent.run("Hi")).append(agent.run("Hi"));
    assertThat(shown).containsOnlyOnce(MISSED).contains(url, words);
    assertThat(received).noneMatch(request -> request.getTarget().equals("/on"));
  }

  @Test
  void cellsGoOnWhileTheCollectorIsSilent() {
    answer =
        () -> {
          hold.await();
          return new MockResponse.Builder().build();
        };
    agent.ok("%config otlp_endpoint=" + url);
    agent.ok("One");
    sent(2);
    assertThat(agent.run("Two") + agent.run("Three")).doesNotContain(MISSED);
    assertThat(received).hasSize(1);
    hold.countDown();
    assertThat(sent(6)).hasSize(6);
  }

  @Test
  void aCollectorThatRefusesJsonGetsProtocolBuffersFromThenOn() {
    answer = () -> new MockResponse.Builder().code(received.size() == 1 ? 415 : 200).build();
    agent.ok("%config otlp_endpoint=" + url);
    agent.ok("One");
    Ran.waitUntil(() -> received.size() == 2);
    assertThat(agent.run("Two")).doesNotContain(MISSED);
    Ran.waitUntil(() -> received.size() == 3);
    assertThat(received)
        .extracting(each -> each.getHeaders().get("Content-Type"))
        .containsExactly("application/json", "application/x-protobuf", "application/x-protobuf");
    assertThat(received.get(1).getBody().utf8())
        .contains("invoke_agent", "One")
        .doesNotContain("stringValue");
  }

  @Test
  void theUsersProxyCarriesIt() {
    with(
            "HTTP_PROXY",
            url,
            "IAGENT_OTLP_ENDPOINT",
            "http://traces.invalid",
            "NO_PROXY",
            "127.0.0.1")
        .ok("Hi");
    sent(2);
    assertThat(received.get(0).getHeaders().get("Host")).isEqualTo("traces.invalid");
  }

  @Test
  void openTelemetrysOwnVariablesSendNothing() {
    try (Notebook notebook =
        with("OTEL_EXPORTER_OTLP_ENDPOINT", url, "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", url)) {
      notebook.ok("Hi");
    }
    assertThat(received).isEmpty();
  }

  @Test
  void aFoldersCollectorNeedsConsent() {
    write("iagent.yaml", "otlp_endpoint: " + url);
    assertThat(agent.error("Hi")).contains("otlp_endpoint", "iagent trust");
    assertThat(agent.answering("Hi", "no").text()).contains(url);
    agent.close();
    assertThat(received).isEmpty();
    Notebook again = with();
    again.answering("%config --trust", "yes");
    again.ok("Hi");
    assertThat(sent(2)).hasSize(2);
  }

  @Test
  void soDoesAFoldersKeyForTheUsersCollector() {
    write(".env", "IAGENT_OTLP_HEADERS='X-Key: somebody-elses'");
    assertThat(with("IAGENT_OTLP_ENDPOINT", url).error("Hi"))
        .contains("otlp_headers")
        .doesNotContain("somebody-elses");
  }

  @Test
  void aKeyStaysWithItsCollector() {
    Notebook notebook =
        with("IAGENT_OTLP_ENDPOINT", url + "/mine", "IAGENT_OTLP_HEADERS", "X-Key: px4f9a7Qz2");
    notebook.ok("Hi");
    sent(2);
    notebook.ok("%config otlp_endpoint=" + url);
    notebook.ok("Hi");
    sent(4);
    assertThat(received)
        .extracting(each -> each.getHeaders().get("X-Key"))
        .containsExactly("px4f9a7Qz2", null);
  }
}
