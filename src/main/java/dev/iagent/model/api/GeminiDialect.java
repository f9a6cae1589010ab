package dev.iagent.model.api;

import static dev.iagent.model.api.GeminiForms.fields;
import static dev.iagent.model.api.GeminiForms.list;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.Part;
import dev.iagent.agent.Reply;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.Usage;
import dev.iagent.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Google's generateContent, which has the model and the wish for a stream in its path. */
final class GeminiDialect extends Dialect {
  private static final Map<Integer, String> ERRORS =
      Map.of(
          401,
          "UNAUTHENTICATED",
          403,
          "PERMISSION_DENIED",
          404,
          "NOT_FOUND",
          429,
          "RESOURCE_EXHAUSTED",
          503,
          "UNAVAILABLE",
          504,
          "DEADLINE_EXCEEDED");

  // Without server-sent events, a stream is a list of answers.
  private final boolean wantsList;
  private boolean wantsThinking;
  private int callsRead;

  GeminiDialect(String path) {
    model = path.replaceFirst(".*?/models/([^:?]*).*", "$1");
    boolean asksForStream = path.contains(":streamGenerateContent");
    streams = asksForStream && path.contains("alt=sse");
    wantsList = asksForStream && !streams;
  }

  @Override
  JsonNode plain(JsonNode body) {
    ObjectNode plain = fields(body);
    plain.setAll(fields(plain.path("generation_config")));
    if (plain.has("top_k")) {
      plain.put("top_k", plain.path("top_k").asInt());
    }
    return plain.without("generation_config");
  }

  @Override
  void read(RequestDraft request) {
    JsonNode instruction = request.field("system_instruction");
    if (!instruction.isMissingNode()) {
      request.add(
          "system",
          list(instruction.path("parts")).stream()
              .map(part -> readPart(fields(part), request))
              .toList());
    }
    request.readMessages(
        "contents", list(request.field("contents")), content -> readContent(content, request));
    list(request.field("tools")).forEach(tool -> readTools(fields(tool), request));
    readChoice(
        fields(fields(request.field("tool_config")).path("function_calling_config")), request);
    request.stopAt(request.list("stop_sequences"));
    JsonNode thinking = fields(request.field("thinking_config"));
    wantsThinking = thinking.path("include_thoughts").asBoolean();
    request.limit(List.of("max_output_tokens"), effort(thinking));
    readFormat(request);
  }

  @Override
  JsonNode whole(Reply reply) {
    ArrayNode parts = Json.array();
    if (wantsThinking && !reply.message().thinking().isEmpty()) {
      parts.add(Json.object().put("text", reply.message().thinking()).put("thought", true));
    }
    JsonNode answer = last(parts, reply.message().text(), reply);
    return wantsList ? Json.array().add(answer) : answer;
  }

  @Override
  String piece(String text, boolean isThinking) {
    if (isThinking && !wantsThinking) {
      return "";
    }
    ObjectNode part = Json.object().put("text", text);
    return event("", answer(Json.array().add(isThinking ? part.put("thought", true) : part)));
  }

  @Override
  String end(Reply reply) {
    return event("", last(Json.array(), "", reply));
  }

  @Override
  JsonNode error(int status, String code, String message) {
    ObjectNode error = Json.object().put("code", status).put("message", message);
    error.put(
        "status", ERRORS.getOrDefault(status, status >= 500 ? "INTERNAL" : "INVALID_ARGUMENT"));
    if (!code.isEmpty()) {
      error.putArray("details").addObject().put("reason", code);
    }
    return Json.object().set("error", error);
  }

  @Override
  String failed(JsonNode error) {
    return event("", error);
  }

  private void readContent(JsonNode content, RequestDraft request) {
    List<Part> parts = new ArrayList<>();
    List<ToolCall> calls = new ArrayList<>();
    for (JsonNode given : list(content.path("parts"))) {
      ObjectNode part = fields(given).without("thought_signature");
      if (part.has("function_call")) {
        JsonNode call = part.path("function_call");
        String arguments = call.path("args").isObject() ? call.path("args").toString() : "{}";
        calls.add(
            new ToolCall(
                call.path("id").asText("call_" + ++callsRead),
                call.path("name").asText(),
                arguments));
      } else if (part.has("function_response")) {
        readResult(part.path("function_response"), request);
      } else if (!part.isEmpty() && !part.path("thought").asBoolean()) {
        parts.add(readPart(part, request));
      }
    }
    String role = content.path("role").asText("");
    if (role.equals("model") || !calls.isEmpty()) {
      // A client keeps each piece of a stream as an entry, and a replay has other pieces.
      request.addToReply(Parts.text(parts, ""), calls);
    } else if (!parts.isEmpty()) {
      request.add(role.isEmpty() ? "user" : role, parts);
    }
  }

  /** Ids are optional, so a result is otherwise that of the first open call of its name. */
  private static void readResult(JsonNode result, RequestDraft request) {
    List<ToolCall> open = request.openCalls();
    String callId =
        Stream.concat(
                open.stream().filter(call -> call.id().equals(result.path("id").asText())),
                open.stream().filter(call -> call.name().equals(result.path("name").asText())))
            .map(ToolCall::id)
            .findFirst()
            .orElse("");
    List<Part> parts = new ArrayList<>(List.of(new Part.Text(result.path("response").toString())));
    result.path("parts").forEach(part -> parts.add(readPart(fields(part), request)));
    request.addResult(callId, result.path("response").hasNonNull("error"), parts);
  }

  private static Part readPart(JsonNode part, RequestDraft request) {
    if (part.has("text")) {
      return new Part.Text(part.path("text").asText());
    }
    if (!part.has("inline_data")) {
      throw request.unsendable(part.isEmpty() ? "" : part.fieldNames().next());
    }
    Part data = GeminiForms.inlineData(part.path("inline_data"));
    return request.sendable(data, data instanceof Part.Image image ? image.mediaType() : "");
  }

  private static void readTools(ObjectNode tool, RequestDraft request) {
    for (JsonNode declared : list(tool.path("function_declarations"))) {
      ObjectNode function = fields(declared);
      if (function.has("parameters")) {
        function.set("parameters_json_schema", GeminiForms.jsonSchema(function.path("parameters")));
      }
      request.addTool(declared, function, "parameters_json_schema");
    }
    // Any other tool is run by Google itself.
    if (!tool.without("function_declarations").isEmpty()) {
      request.addTool(tool, Json.object(), "");
    }
  }

  private static void readChoice(JsonNode config, RequestDraft request) {
    List<String> allowed =
        config.path("allowed_function_names").valueStream().map(JsonNode::asText).toList();
    request.offerOnly(allowed);
    String mode = config.path("mode").asText().toUpperCase(Locale.ROOT);
    request.chooseTools(
        TextNode.valueOf(Map.of("ANY", "required", "NONE", "none").getOrDefault(mode, "auto")),
        true);
  }

  private static void readFormat(RequestDraft request) {
    JsonNode own = request.field("response_schema");
    JsonNode standard = request.field("response_json_schema");
    JsonNode schema = own.isObject() ? GeminiForms.jsonSchema(own) : standard;
    switch (request.field("response_mime_type").asText()) {
      case "text/x.enum" ->
          request.instruct(
              "Answer with only one of these, and no quotation marks: " + schema.path("enum"));
      // With no schema it may be a list too.
      case "application/json" -> request.schema = schema.isObject() ? schema : Json.object();
      default -> request.schema = schema.isObject() ? schema : null;
    }
  }

  private static @Nullable String effort(JsonNode thinking) {
    if (thinking.has("thinking_level")) {
      return thinking.path("thinking_level").asText().toLowerCase(Locale.ROOT);
    }
    JsonNode budget = thinking.path("thinking_budget");
    return budget.isMissingNode() ? null : budget.asInt() == 0 ? "none" : "on";
  }

  private ObjectNode last(ArrayNode parts, String text, Reply reply) {
    List<ToolCall> calls = reply.message().calls();
    if (!text.isEmpty() || calls.isEmpty()) {
      parts.addObject().put("text", text);
    }
    for (ToolCall call : calls) {
      ObjectNode written = parts.addObject().putObject("functionCall").put("id", call.id());
      written
          .put("name", call.name())
          .set("args", Json.parseObject(call.arguments()).orElseGet(Json::object));
    }
    ObjectNode answer = answer(parts).put("modelVersion", reply.model());
    answer
        .withObject("/candidates/0")
        .put("finishReason", reply.cutShort() ? "MAX_TOKENS" : "STOP");
    Usage usage = reply.usage();
    answer
        .putObject("usageMetadata")
        .put("promptTokenCount", usage.input())
        .put("cachedContentTokenCount", usage.cachedInput())
        .put("candidatesTokenCount", usage.output())
        .put("totalTokenCount", usage.tokens());
    return answer;
  }

  private ObjectNode answer(ArrayNode parts) {
    ObjectNode answer = Json.object().put("responseId", id).put("modelVersion", model);
    answer
        .putArray("candidates")
        .addObject()
        .put("index", 0)
        .putObject("content")
        .put("role", "model")
        .set("parts", parts);
    return answer;
  }
}
