package dev.iagent.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;

/**
 * A Chat Completions server, for tests that mind what goes over the wire. It gives its script's
 * replies in order, and then "OK.". A negative index of a request counts from the end.
 */
public final class FakeServer implements AutoCloseable {
  public static final String KEY = "sk-fake-0123456789abcdef";

  private final MockWebServer server = new MockWebServer();
  private final Queue<Served> script = new ArrayDeque<>();
  private final List<JsonNode> requests = new ArrayList<>();
  private final Map<String, String> pages = new ConcurrentHashMap<>();
  private volatile Function<JsonNode, Served> otherwise = request -> Served.text("OK.");

  public void start() throws IOException {
    server.setDispatcher(
        new mockwebserver3.Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            if (!request.getMethod().equals("POST") || request.getTarget().equals("/api/show")) {
              String page = pages.getOrDefault(request.getTarget(), "");
              return new MockResponse.Builder().code(page.isEmpty() ? 404 : 200).body(page).build();
            }
            return answer(Json.parseObject(request.getBody().utf8()).orElseThrow());
          }
        });
    server.start(InetAddress.getLoopbackAddress(), 0);
  }

  public String host() {
    return "127.0.0.1:" + server.getPort();
  }

  public String url() {
    return "http://" + host() + "/v1";
  }

  public Map<String, String> variables() {
    return Map.of("IAGENT_BASE_URL", url(), "IAGENT_MODEL", "fake", "IAGENT_API_KEY", KEY);
  }

  public synchronized FakeServer will(Served... replies) {
    script.addAll(List.of(replies));
    return this;
  }

  public synchronized FakeServer willRepeat(int times, Served... replies) {
    Collections.nCopies(times, List.of(replies)).forEach(script::addAll);
    return this;
  }

  public void otherwise(Function<JsonNode, Served> rule) {
    otherwise = rule;
  }

  public void page(String path, String json) {
    pages.put(path, json);
  }

  public synchronized List<JsonNode> requests() {
    return List.copyOf(requests);
  }

  public synchronized JsonNode request(int index) {
    return requests.get(index < 0 ? requests.size() + index : index);
  }

  /** The texts of one role's messages in the last request. */
  public List<String> sent(String role) {
    return sent(role, -1);
  }

  public List<String> sent(String role, int request) {
    return request(request)
        .path("messages")
        .valueStream()
        .filter(message -> message.path("role").asText().equals(role))
        .map(FakeServer::textOf)
        .toList();
  }

  public String lastSent(String role) {
    return lastSent(role, -1);
  }

  public String lastSent(String role, int request) {
    List<String> sent = sent(role, request);
    return sent.get(sent.size() - 1);
  }

  public List<String> toolsOffered() {
    return request(-1)
        .path("tools")
        .valueStream()
        .map(t -> t.at("/function/name").asText())
        .toList();
  }

  public static String systemPrompt(JsonNode request) {
    return textOf(request.at("/messages/0"));
  }

  public static JsonNode lastMessage(JsonNode request) {
    return request.path("messages").path(request.path("messages").size() - 1);
  }

  public static boolean endsWithAResult(JsonNode request) {
    return lastMessage(request).path("role").asText().equals("tool");
  }

  public static String textOf(JsonNode message) {
    JsonNode content = message.path("content");
    return content.isArray()
        ? content.valueStream().map(p -> p.path("text").asText()).collect(Collectors.joining("\n"))
        : content.asText("");
  }

  @Override
  public void close() {
    server.close();
  }

  private MockResponse answer(JsonNode request) {
    int number;
    Served reply;
    synchronized (this) {
      requests.add(request);
      number = requests.size();
      reply = script.poll();
    }
    if (!pairsUp(request.path("messages"))) {
      reply =
          Served.refusal(400, "{\"error\": {\"message\": \"Calls and results do not pair up.\"}}");
    }
    return (reply == null ? otherwise.apply(request) : reply).response(number);
  }

  /** Real providers refuse a call whose result does not directly follow it. */
  private static boolean pairsUp(JsonNode messages) {
    Queue<JsonNode> awaited = new ArrayDeque<>();
    for (JsonNode message : messages) {
      boolean isExpected =
          message.path("role").asText().equals("tool")
              ? message.path("tool_call_id").equals(awaited.poll())
              : awaited.isEmpty();
      if (!isExpected) {
        return false;
      }
      message.path("tool_calls").forEach(call -> awaited.add(call.path("id")));
    }
    return awaited.isEmpty();
  }
}
