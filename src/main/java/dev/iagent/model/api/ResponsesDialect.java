package dev.iagent.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Part;
import dev.iagent.agent.ProviderError;
import dev.iagent.agent.Reply;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.Usage;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Lists;
import dev.iagent.util.Texts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** OpenAI's Responses. A whole answer is made as a stream is, and its events are thrown away. */
final class ResponsesDialect extends Dialect {
  private static final List<String> ECHOED =
      List.of(
          "instructions",
          "previous_response_id",
          "tools",
          "tool_choice",
          "parallel_tool_calls",
          "text",
          "reasoning",
          "temperature",
          "max_output_tokens",
          "metadata",
          "store");

  /** The two kinds of item that hold words, and what each calls its parts. */
  private enum Words {
    MESSAGE("msg_", "content", "output_text", "content_part", "output_text"),
    REASONING("rs_", "summary", "summary_text", "reasoning_summary_part", "reasoning_summary_text");

    final String idPrefix;
    final String field;
    final String partType;
    final String partEvent;
    final String textEvent;

    Words(String idPrefix, String field, String partType, String partEvent, String textEvent) {
      this.idPrefix = idPrefix;
      this.field = field;
      this.partType = partType;
      this.partEvent = partEvent;
      this.textEvent = textEvent;
    }
  }

  private final Recent<List<JsonNode>> stored;
  private final ObjectNode response = Json.object().put("object", "response");
  private final List<JsonNode> input = new ArrayList<>();
  private final List<JsonNode> output = new ArrayList<>();
  private final StringBuilder written = new StringBuilder();
  private final StringBuilder events = new StringBuilder();
  private @Nullable Words open;
  private int eventsSent;

  /** {@code stored} has, for the id of a response, all the items up to its end. */
  ResponsesDialect(Recent<List<JsonNode>> stored) {
    this.stored = stored;
  }

  @Override
  void read(RequestDraft request) {
    response.put("created_at", Instant.now().getEpochSecond()).put("model", model);
    response
        .put("tool_choice", "auto")
        .put("parallel_tool_calls", true)
        .put("store", true)
        .putArray("tools");
    response.putNull("error").putNull("incomplete_details").putObject("metadata");
    ECHOED.stream()
        .filter(name -> !request.field(name).isMissingNode())
        .forEach(name -> response.set(name, request.field(name)));
    if (response.has("instructions")) {
      request.add("system", parts(request, response.path("instructions")));
    }
    readInput(request);
    request
        .list("tools")
        .forEach(
            tool -> request.addTool(tool, isFunction(tool) ? tool : Json.object(), "parameters"));
    JsonNode choice = response.path("tool_choice");
    request.offerOnly(choice.path("tools").findValuesAsText("name"));
    request.chooseTools(
        isFunction(choice)
            ? ChatMessages.choiceOf(choice.path("name").asText())
            : choice.isObject() ? choice.path("mode") : choice,
        response.path("parallel_tool_calls").asBoolean());
    request.limit(List.of("max_output_tokens"), response.at("/reasoning/effort").textValue());
    request.holdTo(response.at("/text/format"), response.at("/text/format/schema"));
  }

  @Override
  JsonNode whole(Reply reply) {
    if (!reply.message().thinking().isEmpty()) {
      piece(reply.message().thinking(), true);
    }
    if (!reply.message().text().isEmpty()) {
      piece(reply.message().text(), false);
    }
    end(reply);
    return response;
  }

  @Override
  String piece(String text, boolean isThinking) {
    if (isThinking && !response.path("reasoning").hasNonNull("summary")) {
      return "";
    }
    Words kind = isThinking ? Words.REASONING : Words.MESSAGE;
    if (open != kind) {
      close();
      open = kind;
      send("output_item.added", ofItem(item(kind, "in_progress")));
      send(kind.partEvent + ".added", ofPart(kind).set("part", part(kind)));
    }
    written.append(text);
    send(kind.textEvent + ".delta", ofPart(kind).put("delta", text).set("logprobs", Json.array()));
    return takeEvents();
  }

  @Override
  String end(Reply reply) {
    List<ToolCall> calls = reply.message().calls();
    String empty = calls.isEmpty() && reply.message().text().isEmpty() ? piece("", false) : "";
    close();
    calls.forEach(this::addCall);
    String status = reply.cutShort() ? "incomplete" : "completed";
    if (reply.cutShort()) {
      response.putObject("incomplete_details").put("reason", "max_output_tokens");
    }
    response.put("status", status).put("model", reply.model()).set("usage", usage(reply.usage()));
    response.putArray("output").addAll(output);
    if (response.path("store").asBoolean()) {
      stored.put("resp_" + id, Lists.join(input, output));
    }
    send(status, Json.object().set("response", response));
    return empty + takeEvents();
  }

  @Override
  String failed(JsonNode error) {
    // Some clients look for the message beside the type, and some under "error".
    ObjectNode both = error.path("error").<ObjectNode>deepCopy().setAll((ObjectNode) error);
    return typed("error", both.put("sequence_number", eventsSent));
  }

  private void readInput(RequestDraft request) {
    if (response.has("previous_response_id")) {
      String before = response.path("previous_response_id").asText();
      input.addAll(stored.get(before).orElseThrow(() -> notStored(before)));
    }
    JsonNode given = request.field("input");
    List<JsonNode> items =
        given.isTextual()
            ? List.of(Json.object().put("role", "user").set("content", given))
            : request.list("input");
    input.forEach(item -> readItem(item, request));
    request.readMessages(
        "input",
        items,
        item -> {
          JsonNode whole =
              item.has("id")
                      && item.path("type").asText("item_reference").equals("item_reference")
                      && !item.has("role")
                  ? storedItem(item.path("id").asText())
                  : item;
          input.add(whole);
          readItem(whole, request);
        });
  }

  /** An item's id is a prefix, that of its response, and its place there. */
  private JsonNode storedItem(String itemId) {
    return stored.get(itemId.replaceFirst("^[a-z]+_([^_]*)_\\d+$", "resp_$1")).stream()
        .flatMap(List::stream)
        .filter(item -> item.path("id").asText().equals(itemId))
        .findFirst()
        .orElseThrow(() -> notStored(itemId));
  }

  private static IagentException notStored(String wanted) {
    return new ProviderError(400, "previous_response_not_found")
        .causing(
            new IagentException(
                "The gateway does not have {0}. It keeps the last {#1} stored response(s), until the kernel stops.",
                "Run the earlier request again, or send the whole conversation as input.",
                Texts.cutEnd(wanted, 80),
                Recent.MAX_KEPT));
  }

  private static void readItem(JsonNode item, RequestDraft request) {
    String type = item.path("type").asText("message");
    switch (type) {
      case "reasoning" -> {} // The provider's own is kept by the gateway.
      case "function_call" -> request.addToReply("", List.of(ResponsesItems.readCall(item)));
      case "function_call_output" ->
          request.addResult(
              item.path("call_id").asText(""), false, parts(request, item.path("output")));
      case "message" -> {
        String role = item.path("role").asText("");
        List<Part> parts = parts(request, item.path("content"));
        if (role.equals("assistant")) {
          request.addToReply(Parts.text(parts, "\n"), List.of());
        } else {
          request.add(role, parts);
        }
      }
      default -> throw request.unsendable(type);
    }
  }

  private static List<Part> parts(RequestDraft request, JsonNode content) {
    return request.parts(content, ChatMessages::readImage);
  }

  /** Any other tool is run by OpenAI itself. */
  private static boolean isFunction(JsonNode tool) {
    return tool.path("type").asText().equals("function");
  }

  private void addCall(ToolCall call) {
    String itemId = itemId("fc_");
    ObjectNode item = ResponsesItems.write(call).put("id", itemId).put("status", "completed");
    ObjectNode place = Json.object().put("item_id", itemId).put("output_index", output.size());
    send(
        "output_item.added",
        ofItem(item.deepCopy().put("arguments", "").put("status", "in_progress")));
    send("function_call_arguments.delta", place.deepCopy().put("delta", call.arguments()));
    send(
        "function_call_arguments.done",
        place.put("name", call.name()).put("arguments", call.arguments()));
    finish(item);
  }

  private void close() {
    Words kind = open;
    if (kind != null) {
      send(
          kind.textEvent + ".done",
          ofPart(kind).put("text", written.toString()).set("logprobs", Json.array()));
      send(kind.partEvent + ".done", ofPart(kind).set("part", part(kind)));
      finish(item(kind, "completed").set(kind.field, Json.array().add(part(kind))));
      written.setLength(0);
      open = null;
    }
  }

  private void finish(ObjectNode item) {
    send("output_item.done", ofItem(item));
    output.add(item);
  }

  private ObjectNode item(Words kind, String status) {
    ObjectNode item =
        Json.object()
            .put("id", itemId(kind.idPrefix))
            .put("type", kind.name().toLowerCase(Locale.ROOT));
    item.putArray(kind.field);
    return kind == Words.MESSAGE ? item.put("role", "assistant").put("status", status) : item;
  }

  private ObjectNode part(Words kind) {
    ObjectNode part = Json.object().put("type", kind.partType).put("text", written.toString());
    return kind == Words.MESSAGE ? part.set("annotations", Json.array()) : part;
  }

  private String itemId(String prefix) {
    return prefix + id + "_" + output.size();
  }

  private ObjectNode ofItem(ObjectNode item) {
    return Json.object().put("output_index", output.size()).set("item", item);
  }

  private ObjectNode ofPart(Words kind) {
    return Json.object()
        .put("item_id", itemId(kind.idPrefix))
        .put("output_index", output.size())
        .put(kind.field + "_index", 0);
  }

  private void send(String type, ObjectNode data) {
    if (eventsSent == 0) {
      response.put("id", "resp_" + id).put("status", "in_progress").putArray("output");
      write("created", Json.object().set("response", response));
      write("in_progress", Json.object().set("response", response));
    }
    write(type, data);
  }

  private void write(String type, ObjectNode data) {
    data.put("sequence_number", eventsSent++);
    events.append(streams ? typed("response." + type, data) : "");
  }

  private String takeEvents() {
    String taken = events.toString();
    events.setLength(0);
    return taken;
  }

  private static JsonNode usage(Usage usage) {
    ObjectNode counts =
        Json.object()
            .put("input_tokens", usage.input())
            .put("output_tokens", usage.output())
            .put("total_tokens", usage.tokens());
    counts
        .putObject("input_tokens_details")
        .put("cached_tokens", usage.cachedInput())
        .put("cache_write_tokens", 0);
    counts.putObject("output_tokens_details").put("reasoning_tokens", 0);
    return counts;
  }
}
