package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Json;
import dev.iagent.util.net.Network;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;

/** A model server on loopback that gives prepared answers and keeps what it was sent. */
final class FakeProvider implements AutoCloseable {
  static final String KEY = "sk-test-0123456789";
  static final ToolSpec TOOL =
      ToolSpec.named("weather", "Tells the weather.").required("city", "Where.").build();

  final List<Event> events = new CopyOnWriteArrayList<>();
  final List<RecordedRequest> requests = new CopyOnWriteArrayList<>();
  volatile String loadedModels = "{}";
  volatile String shownModel = "";
  final Cancellation cancellation = new Cancellation();
  private final Queue<Function<JsonNode, MockResponse>> answers = new ConcurrentLinkedQueue<>();
  private final MockWebServer server = new MockWebServer();

  FakeProvider() {
    server.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            if (request.getTarget().equals("/api/ps")) {
              return error(200, loadedModels).build();
            }
            if (request.getTarget().equals("/api/show")) {
              return error(shownModel.isEmpty() ? 404 : 200, shownModel).build();
            }
            requests.add(request);
            var answer = answers.poll();
            return answer == null
                ? error(400, "No answer is left.").build()
                : answer.apply(body(request));
          }
        });
    try {
      server.start(InetAddress.getLoopbackAddress(), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String url() {
    return "http://127.0.0.1:" + server.getPort() + "/v1";
  }

  Model model(String protocol) {
    return connect(
        new ModelOptions("m", url(), KEY, protocol, null, null, null, null, variables(), Map.of()));
  }

  /** A vendor's preset, sent here by its base URL variable. */
  Model vendor(String name, String model, Double temperature, Integer limit, String thinking) {
    String prefix = name.toUpperCase(Locale.ROOT);
    var variables = variables(prefix + "_BASE_URL", url(), prefix + "_API_KEY", KEY);
    return connect(
        new ModelOptions(
            model, null, null, null, temperature, limit, thinking, null, variables, Map.of()));
  }

  Model vendor(String name) {
    return vendor(name, name, null, null, null);
  }

  FakeProvider answer(MockResponse.Builder response) {
    return answerWith(unused -> response.build());
  }

  FakeProvider answerWith(Function<JsonNode, MockResponse> answer) {
    answers.add(answer);
    return this;
  }

  Reply ask(Model model, Message... messages) {
    return ask(model, new Request("Be brief.", List.of(messages), List.of(TOOL)));
  }

  Reply ask(Model model, Request request) {
    return model.reply(request, events::add, cancellation);
  }

  Reply ask(String protocol) {
    return ask(model(protocol), new Message.User("Hi"));
  }

  JsonNode lastBody() {
    return body(requests.get(requests.size() - 1));
  }

  List<String> notices() {
    return events.stream()
        .flatMap(
            e ->
                e instanceof Event.Notice notice
                    ? Stream.of(notice.text().english())
                    : Stream.empty())
        .toList();
  }

  @Override
  public void close() {
    server.close();
  }

  static ModelClient client() {
    return new ModelClient(new Network(variables(), Path::of));
  }

  static Model connect(ModelOptions options) {
    return connect(Endpoint.resolve(options).orElseThrow(), options);
  }

  static Function<String, Optional<String>> variables(String... namesAndValues) {
    var map = new HashMap<String, String>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      map.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return name -> Optional.ofNullable(map.get(name));
  }

  /** Events whose JSON is written with single quotes. */
  static MockResponse.Builder stream(String... events) {
    var body = new StringBuilder();
    for (String event : events) {
      body.append("data: ").append(event.replace('\'', '"')).append("\n\n");
    }
    return new MockResponse.Builder()
        .addHeader("Content-Type", "text/event-stream")
        .body(body.toString());
  }

  static String delta(String fields) {
    return "{'choices':[{'delta':{" + fields + "}}]}";
  }

  /** The answer "ok". */
  static MockResponse.Builder ok(String protocol) {
    return switch (protocol) {
      case "chat" -> stream(delta("'content':'ok'"), "[DONE]");
      case "responses" ->
          stream(
              "{'type':'response.completed','response':{'output':[{'type':'message',"
                  + "'role':'assistant','content':[{'type':'output_text','text':'ok'}]}]}}");
      default ->
          stream(
              "{'type':'content_block_start','index':0,'content_block':{'type':'text','text':'ok'}}",
              "{'type':'message_stop'}");
    };
  }

  static MockResponse.Builder error(int status, String body) {
    return new MockResponse.Builder().code(status).body(body.replace('\'', '"'));
  }

  static JsonNode json(String singleQuoted) {
    return parse(singleQuoted.replace('\'', '"'));
  }

  static JsonNode parse(String text) {
    try {
      return Json.parse(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode body(RecordedRequest request) {
    return parse(request.getBody().utf8());
  }

  static Model connect(Endpoint endpoint, ModelOptions options) {
    return new RetryingModel(
        endpoint.connect(new ModelClient(new Network(options.variables(), Path::of))));
  }
}
