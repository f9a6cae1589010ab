package dev.iagent.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Limits;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Spelling;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request that code has written, which is sent just as it is. */
public record BareRequest(Request request, Limits limits) {
  private static final Set<String> PASSED_ON =
      Set.of("top_p", "top_k", "seed", "frequency_penalty", "presence_penalty");
  private static final Set<String> READ =
      Set.of(
          "messages",
          "tools",
          "stop",
          "tool_choice",
          "parallel_tool_calls",
          "response_format",
          "temperature",
          "max_tokens",
          "max_completion_tokens",
          "reasoning_effort");
  // They say how the provider should book, cache or deliver a reply, and not what it should be.
  private static final Set<String> NOT_FOR_THE_MODEL =
      Set.of(
          "model",
          "stream",
          "stream_options",
          "user",
          "metadata",
          "store",
          "service_tier",
          "prompt_cache_key",
          "safety_identifier",
          "cache_control");
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "n",
          "1",
          "logprobs",
          "false",
          "logit_bias",
          "{}",
          "frequency_penalty",
          "0",
          "presence_penalty",
          "0",
          "top_p",
          "1",
          "modalities",
          "[\"text\"]");
  private static final Pattern TOOL_NAME = Pattern.compile("[\\w-]{1,64}");

  /**
   * Reads the body of a Chat Completions request.
   *
   * @throws IagentException naming a field that is wrong, or cannot be honoured
   */
  public static BareRequest read(JsonNode given) {
    ObjectNode body = Json.object();
    given.forEachEntry(
        (name, value) -> {
          boolean isDefault =
              value.isNull()
                  || (DEFAULTS.containsKey(name)
                      && value.toString().replaceFirst("\\.0$", "").equals(DEFAULTS.get(name)));
          if (!isDefault && !NOT_FOR_THE_MODEL.contains(name)) {
            body.set(known(name), value);
          }
        });
    Request messages = ChatMessages.read(body.path("messages"));
    List<ToolSpec> tools =
        ChatMessages.listIn(body, "tools").stream().map(BareRequest::tool).toList();
    if (tools.stream().map(ToolSpec::name).distinct().count() < tools.size()) {
      throw new IagentException("Two of the tools have the same name.", "Leave one out.");
    }
    var limits =
        new Limits(
            null,
            number(body, "temperature", 0).map(JsonNode::asDouble).orElse(null),
            number(body, "max_completion_tokens", 1)
                .or(() -> number(body, "max_tokens", 1))
                .map(JsonNode::asInt)
                .orElse(null),
            effort(body.path("reasoning_effort").textValue()));
    var read =
        new BareRequest(
            new Request(
                messages.system(),
                messages.messages(),
                tools,
                null,
                options(body, !tools.isEmpty())),
            limits);
    JsonNode format = body.path("response_format");
    return switch (format.path("type").asText("text")) {
      case "text" -> read;
      case "json_object" -> read.withSchema(Json.object().put("type", "object"));
      case "json_schema" -> read.withSchema(format.at("/json_schema/schema"));
      default ->
          throw new IagentException(
              "response_format has an unknown type.", "Use text, json_object or json_schema.");
    };
  }

  /**
   * With a schema for the reply. It is in words too, since not every server can hold a reply to
   * one.
   */
  public BareRequest withSchema(JsonNode schema) {
    String system =
        (request.system()
                + "\n\nAnswer with only one JSON value that fits this JSON Schema:\n"
                + schema)
            .strip();
    return new BareRequest(
        new Request(system, request.messages(), request.tools(), schema, request.options()),
        limits);
  }

  /** What it holds besides its system prompt and messages; of tools, only their names. */
  public ObjectNode settings() {
    ObjectNode settings = Json.object().setAll(request.options());
    request.tools().forEach(tool -> settings.withArrayProperty("tools").add(tool.name()));
    Optional.ofNullable(limits.temperature()).ifPresent(own -> settings.put("temperature", own));
    Optional.ofNullable(limits.maxTokens()).ifPresent(own -> settings.put("max_tokens", own));
    Optional.ofNullable(limits.thinking()).ifPresent(own -> settings.put("thinking", own));
    return settings;
  }

  private static String known(String name) {
    if (!READ.contains(name) && !PASSED_ON.contains(name)) {
      throw new IagentException(
          "The field " + Texts.cutEnd(name, 80) + " cannot be honoured.",
          Spelling.suggest(name, READ.stream().sorted().toList(), "Leave it out."));
    }
    return name;
  }

  private static Map<String, JsonNode> options(JsonNode body, boolean hasTools) {
    Map<String, JsonNode> options = new TreeMap<>();
    PASSED_ON.stream().filter(body::has).forEach(name -> options.put(name, body.path(name)));
    List<JsonNode> stop =
        body.path("stop").isTextual()
            ? List.of(body.path("stop"))
            : ChatMessages.listIn(body, "stop");
    if (stop.stream().anyMatch(text -> !text.isTextual() || text.asText().isEmpty())) {
      throw new IagentException("stop holds something that is not text, or is empty.", "");
    }
    if (!stop.isEmpty()) {
      options.put("stop", Json.array().addAll(stop));
    }
    if (hasTools && !body.path("tool_choice").asText("auto").equals("auto")) {
      options.put("tool_choice", body.path("tool_choice"));
    }
    if (hasTools && !body.path("parallel_tool_calls").asBoolean(true)) {
      options.put("parallel_tool_calls", BooleanNode.FALSE);
    }
    return options;
  }

  private static ToolSpec tool(JsonNode declared) {
    JsonNode function = declared.path("function");
    String name = function.path("name").asText("");
    if (!TOOL_NAME.matcher(name).matches()) {
      throw new IagentException(
          "The tool '"
              + Texts.cutEnd(name.isEmpty() ? declared.toString() : name, 80)
              + "' cannot be offered.",
          "A tool is a function, whose name has up to 64 of a-z, A-Z, 0-9, _ and -.");
    }
    JsonNode schema =
        function.path("parameters").isObject()
            ? function.path("parameters")
            : ToolSpec.named(name, "").build().schema();
    return ToolSpec.of(
        name, function.path("description").asText(""), schema, ToolSpec.Risk.UNKNOWN);
  }

  private static Optional<JsonNode> number(JsonNode body, String name, int least) {
    if (body.has(name)
        && !(body.path(name).isNumber()
            && body.path(name).asDouble() >= least
            && (least == 0 || body.path(name).canConvertToExactIntegral()))) {
      throw new IagentException(
          "%s must be a %s from %d, not %s."
              .formatted(
                  name,
                  least == 0 ? "number" : "whole number",
                  least,
                  Texts.cutEnd(body.path(name).toString(), 40)),
          "");
    }
    return Optional.ofNullable(body.get(name));
  }

  private static @Nullable String effort(@Nullable String asked) {
    return asked == null
        ? null
        : switch (asked) {
          case "none" -> "off";
          case "minimal", "low" -> "low";
          case "on", "medium" -> asked;
          case "high", "xhigh", "max" -> "high";
          default ->
              throw new IagentException("reasoning_effort is not none, low, medium or high.", "");
        };
  }
}
