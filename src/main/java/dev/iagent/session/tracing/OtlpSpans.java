package dev.iagent.session.tracing;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.Span;
import dev.iagent.agent.Totals;
import dev.iagent.agent.Usage;
import dev.iagent.model.http.Preset;
import dev.iagent.util.Hashes;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Version;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Turns our spans into OTLP's JSON. Names follow version 1.41.1 of OpenTelemetry's semantic
 * conventions, and our own start with "iagent.".
 */
final class OtlpSpans {
  private static final String SCHEMA = "https://opentelemetry.io/schemas/1.41.1";
  private static final int INTERNAL = 1;
  private static final int CLIENT = 3;
  private static final int ERROR = 2;
  // Our own ids count from 1 in each process.
  private static final UUID PROCESS = UUID.randomUUID();

  private final GenAiMessages messages;
  private final Supplier<Map<Integer, Span>> runs;

  /** {@code runs} gives those that have a number. */
  OtlpSpans(Secrets secrets, Supplier<Map<Integer, Span>> runs) {
    this.messages = new GenAiMessages(secrets);
    this.runs = runs;
  }

  /** What a file or a request holds. */
  static ObjectNode document(List<ObjectNode> spans) {
    ObjectNode document = Json.object();
    ObjectNode source = document.putArray("resourceSpans").addObject();
    ObjectNode resource = source.putObject("resource");
    put(resource, "service.name", "iagent");
    put(resource, "service.version", Version.NUMBER);
    ObjectNode scope = source.putArray("scopeSpans").addObject().put("schemaUrl", SCHEMA);
    scope.putObject("scope").put("name", "iagent");
    scope.putArray("spans").addAll(spans);
    return document;
  }

  /** The span itself, and one for each time that texts were embedded in it. */
  List<ObjectNode> of(Span span) {
    List<ObjectNode> made = new ArrayList<>();
    // A bare request's run holds that request alone, so the request stands for both.
    if (!span.isFor(Event.Purpose.REQUEST)) {
      made.add(own(span));
    }
    for (Span.Entry entry : span.entries()) {
      if (entry.event() instanceof Event.Embedded note) {
        Instant start = entry.time().minusMillis(note.millis());
        ObjectNode json = begin(span, span.id() + "." + made.size(), span, start, entry.time());
        name(json, "embeddings", putModel(json, note.model(), ""), CLIENT);
        put(json, "gen_ai.usage.input_tokens", note.tokens());
        put(json, "iagent.texts", note.texts());
        put(json, "iagent.replayed", note.isReplayed());
        made.add(json);
      }
    }
    return made;
  }

  private ObjectNode own(Span span) {
    Span parent = span.parent().orElseThrow();
    parent = parent.isFor(Event.Purpose.REQUEST) ? parent.parent().orElseThrow() : parent;
    ObjectNode json = begin(span, span.id(), parent, span.start(), span.end());
    if (span.input() instanceof Event.RequestStarted step) {
      chat(json, span, step.step());
    } else if (span.input() instanceof Event.CallStarted call) {
      tool(json, span, call);
    } else if (span.isFor(Event.Purpose.TASK)) {
      agent(json, span);
    } else {
      json.put("name", "code").put("kind", INTERNAL);
      put(json, "openinference.span.kind", "CHAIN");
    }
    if (span.input() instanceof Event.RunStarted) {
      runs.get().entrySet().stream()
          .filter(run -> run.getValue().equals(span))
          .forEach(run -> put(json, "iagent.run", run.getKey()));
    }
    if (span.output().orElse(null) instanceof Event.Failed failed) {
      fail(json, "_OTHER", failed.why().english());
    }
    return json;
  }

  private void agent(ObjectNode json, Span task) {
    Optional<Event.Header> header = task.header();
    String name =
        header
            .map(Event.Header::agent)
            .filter(any -> !any.isEmpty())
            .map(messages::text)
            .orElse("iagent");
    name(json, "invoke_agent", name, INTERNAL);
    put(json, "gen_ai.agent.name", name);
    putModel(
        json,
        header.map(known -> known.source().model()).orElse(""),
        header.map(known -> known.source().host()).orElse(""));
    header
        .map(Event.Header::place)
        .ifPresent(place -> put(json, "gen_ai.conversation.id", id(place.log(), 16)));
    task.notes(Event.Forked.class).forEach(fork -> link(json, fork));
    putUsage(json, Totals.of(task).usage());
    // Phoenix's list of runs shows input.value and output.value alone.
    task.asked()
        .ifPresent(
            asked -> {
              put(json, "gen_ai.input.messages", messages.input(asked));
              put(json, "input.value", messages.text(asked.prompt()));
            });
    if (task.output().orElse(null) instanceof Event.RunEnded ended) {
      var answer = new Message.Assistant(ended.answer(), "", List.of(), null);
      put(json, "gen_ai.output.messages", messages.output(answer, "stop"));
      put(json, "output.value", messages.text(ended.answer()));
    }
  }

  private void link(ObjectNode json, Event.Forked fork) {
    put(json, "iagent.fork.of", fork.run());
    put(json, "iagent.fork.step", fork.step());
    Span origin = runs.get().get(fork.run());
    if (origin != null) {
      json.putArray("links")
          .addObject()
          .put("traceId", traceId(origin))
          .put("spanId", id(origin.id(), 16));
    }
  }

  private void chat(ObjectNode json, Span span, int step) {
    Event.Source source = span.parent().orElseThrow().header().orElseThrow().source();
    Request request = span.rewritten().orElseGet(span::request);
    String model = span.reply().map(Reply::model).orElse(source.model());
    name(json, "chat", putModel(json, model, source.host()), CLIENT);
    put(json, "iagent.step", step);
    put(json, "gen_ai.system_instructions", messages.instructions(request.system()));
    put(json, "gen_ai.tool.definitions", messages.tools(request.tools()));
    put(json, "gen_ai.output.type", request.replySchema() == null ? "" : "json");
    ArrayNode input = messages.input(request);
    put(json, "gen_ai.input.messages", input);
    put(json, "iagent.messages_left_out", request.messages().size() - input.size());
    span.reply().ifPresent(reply -> reply(json, reply, Totals.own(span).usage()));
  }

  private void reply(ObjectNode json, Reply reply, Usage usage) {
    String why =
        reply.cutShort() ? "length" : reply.message().calls().isEmpty() ? "stop" : "tool_call";
    put(json, "gen_ai.output.messages", messages.output(reply.message(), why));
    value(json, "gen_ai.response.finish_reasons")
        .putObject("arrayValue")
        .putArray("values")
        .addObject()
        .put("stringValue", why);
    putUsage(json, usage);
    put(json, "iagent.replayed", reply.origin().isReplayed());
  }

  private static void putUsage(ObjectNode json, Usage usage) {
    put(json, "gen_ai.usage.input_tokens", usage.input());
    put(json, "gen_ai.usage.cache_read.input_tokens", usage.cachedInput());
    put(json, "gen_ai.usage.output_tokens", usage.output());
  }

  private void tool(ObjectNode json, Span span, Event.CallStarted start) {
    String name = messages.text(start.call().name());
    name(json, "execute_tool", name, INTERNAL);
    put(json, "gen_ai.tool.name", name);
    put(json, "gen_ai.tool.type", "function");
    put(json, "gen_ai.tool.call.id", messages.text(start.call().id()));
    put(json, "gen_ai.tool.call.arguments", messages.text(start.call().arguments()));
    Optional.ofNullable(start.tool())
        .ifPresent(tool -> put(json, "gen_ai.tool.description", messages.text(tool.description())));
    if (span.output().orElse(null) instanceof Event.CallFinished done) {
      if (done.result().ok()) {
        put(json, "gen_ai.tool.call.result", messages.text(done.result().text()));
      } else {
        fail(json, "tool_error", done.result().text());
      }
    }
  }

  /** Takes "PROVIDER/MODEL" apart, and returns the model. Another host's name for one is whole. */
  private String putModel(ObjectNode json, String shown, String host) {
    String prefix = shown.substring(0, Math.max(0, shown.indexOf('/')));
    boolean isPresets =
        host.isEmpty() && Preset.all().stream().anyMatch(preset -> preset.name().equals(prefix));
    String model = messages.text(isPresets ? shown.substring(prefix.length() + 1) : shown);
    put(
        json,
        "gen_ai.provider.name",
        isPresets ? prefix.replace("gemini", "gcp.gemini") : "custom");
    put(json, "gen_ai.request.model", model);
    return model;
  }

  private void fail(ObjectNode json, String type, String why) {
    put(json, "error.type", type);
    json.putObject("status").put("code", ERROR).put("message", messages.text(why));
  }

  private static ObjectNode begin(Span span, Object id, Span parent, Instant start, Instant end) {
    ObjectNode json = Json.object().put("traceId", traceId(span)).put("spanId", id(id, 16));
    if (!parent.isFor(Event.Purpose.CELL)) {
      json.put("parentSpanId", id(parent.id(), 16));
    }
    return json.put("startTimeUnixNano", nanos(start)).put("endTimeUnixNano", nanos(end));
  }

  /** Each span directly inside a cell starts a trace. */
  private static String traceId(Span span) {
    return id("trace " + span.path().get(1).id(), 32);
  }

  /** The same each time, so that a collector knows a span that it has been sent before. */
  private static String id(Object own, int digits) {
    return Hashes.sha256(PROCESS + " " + own).substring(0, digits);
  }

  private static String nanos(Instant time) {
    return String.valueOf(ChronoUnit.NANOS.between(Instant.EPOCH, time));
  }

  private static void name(ObjectNode json, String operation, String subject, int kind) {
    json.put("name", operation + " " + subject).put("kind", kind);
    put(json, "gen_ai.operation.name", operation);
  }

  private static void put(ObjectNode json, String key, ArrayNode list) {
    put(json, key, list.isEmpty() ? "" : list.toString());
  }

  private static void put(ObjectNode json, String key, String text) {
    if (!text.isEmpty()) {
      value(json, key).put("stringValue", text);
    }
  }

  private static void put(ObjectNode json, String key, long number) {
    value(json, key).put("intValue", String.valueOf(number));
  }

  private static void put(ObjectNode json, String key, boolean isSo) {
    value(json, key).put("boolValue", isSo);
  }

  private static ObjectNode value(ObjectNode json, String key) {
    return json.withArrayProperty("attributes").addObject().put("key", key).putObject("value");
  }
}
