package dev.iagent.agent;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.util.Json;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.MockResponseBody;
import okio.BufferedSink;
import okio.Utf8;

/** A reply as a provider sends it: in pieces, and perhaps late, cut short or refused. */
public final class Served {
  private final String text;
  private final List<ToolCall> calls;
  private String finish = "stop";
  private int inputTokens = 100;
  private CountDownLatch hold = new CountDownLatch(0);
  private String rest = "";
  private MockResponse refusal;

  private Served(String text, List<ToolCall> calls) {
    this.text = text;
    this.calls = calls;
  }

  public static Served text(String text) {
    return new Served(text, List.of());
  }

  /** Takes each argument's name and then its value. */
  public static Served call(String tool, Object... arguments) {
    return rawCall(tool, object(arguments).toString());
  }

  public static Served rawCall(String tool, String arguments) {
    return new Served("", List.of(new ToolCall("", tool, arguments)));
  }

  public static Served bash(String command) {
    return call("bash", "command", command);
  }

  /** Several calls in one reply. */
  public static Served together(Served... replies) {
    return new Served("", Stream.of(replies).flatMap(reply -> reply.calls.stream()).toList());
  }

  /** Takes each header's name and then its value. */
  public static Served refusal(int status, String body, String... headers) {
    var response = new MockResponse.Builder().code(status).body(body);
    for (int i = 0; i < headers.length; i += 2) {
      response.addHeader(headers[i], headers[i + 1]);
    }
    Served reply = text("");
    reply.refusal = response.build();
    return reply;
  }

  public static ObjectNode object(Object... namesAndValues) {
    ObjectNode object = Json.object();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.set((String) namesAndValues[i], Json.of(namesAndValues[i + 1]));
    }
    return object;
  }

  public Served atTheTokenLimit() {
    finish = "length";
    return this;
  }

  /** The stream ends before the reply does. */
  public Served cutOff() {
    finish = null;
    return this;
  }

  public Served inputTokens(int count) {
    inputTokens = count;
    return this;
  }

  /** After the text, the stream waits for the latch, and then goes on with more text. */
  public Served held(CountDownLatch until, String more) {
    hold = until;
    rest = more;
    return this;
  }

  /** The request's number makes the calls' ids unique. */
  MockResponse response(int number) {
    if (refusal != null) {
      return refusal;
    }
    var first = new StringBuilder();
    for (int i = 0; i < text.length(); i += 8) {
      first.append(delta(object("content", text.substring(i, Math.min(i + 8, text.length())))));
    }
    return new MockResponse.Builder()
        .addHeader("Content-Type", "text/event-stream")
        .addHeader("Connection", "close")
        .body(new HeldBody(first.toString(), hold, String.join("", afterTheHold(number))))
        .build();
  }

  private List<String> afterTheHold(int number) {
    List<String> events = new ArrayList<>();
    if (!rest.isEmpty()) {
      events.add(delta(object("content", rest)));
    }
    for (int i = 0; i < calls.size(); i++) {
      var function = object("name", calls.get(i).name(), "arguments", calls.get(i).arguments());
      var call = object("index", i, "id", "call_" + number + "_" + i, "function", function);
      events.add(delta(object("tool_calls", List.of(call))));
    }
    if (finish != null) {
      var end = object("delta", object(), "finish_reason", finish);
      var usage = object("prompt_tokens", inputTokens, "completion_tokens", 10);
      events.add(event(object("choices", List.of(end), "usage", usage)));
      events.add(event("[DONE]"));
    }
    return events;
  }

  private static String delta(ObjectNode delta) {
    return event(object("choices", List.of(object("index", 0, "delta", delta))));
  }

  private static String event(Object data) {
    return "data: " + data + "\n\n";
  }

  private record HeldBody(String first, CountDownLatch hold, String last)
      implements MockResponseBody {
    @Override
    public long getContentLength() {
      return Utf8.size(first) + Utf8.size(last);
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
      sink.writeUtf8(first).flush();
      try {
        if (!hold.await(60, TimeUnit.SECONDS)) {
          throw new IOException("The test never let the reply go on.");
        }
      } catch (InterruptedException e) {
        throw new InterruptedIOException();
      }
      sink.writeUtf8(last).flush();
    }
  }
}
