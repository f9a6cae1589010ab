package dev.iagent.model.rails;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Json;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Mends a call's name and the shape of its arguments. What is in doubt is left to be refused. */
record CallMender(List<ToolSpec> tools) {
  private static final Set<String> WRAPPERS =
      Set.of("arguments", "parameters", "args", "params", "input", "properties", "kwargs");
  // What other agents' tools, on which models are trained, call the same things.
  private static final Map<String, Set<String>> OTHER_NAMES =
      Map.of(
          "path", Set.of("file", "filename", "filepath", "dir", "directory", "folder"),
          "command", Set.of("cmd"),
          "content", Set.of("contents", "text"),
          "old_str", Set.of("oldstring", "oldtext"),
          "new_str", Set.of("newstring", "newtext"));

  boolean knows(String name) {
    return tool(name).isPresent();
  }

  ToolCall mend(ToolCall call, Rail.Step step) {
    ToolSpec tool = tool(call.name()).orElse(null);
    if (tool == null) {
      return call;
    }
    if (!tool.name().equals(call.name())) {
      step.say("Mended the name `{0}`.", Texts.cutEnd(call.name(), 80));
    }
    Optional<JsonNode> strict = Json.parseObject(call.arguments());
    Optional<JsonNode> meant =
        strict
            .or(() -> looseObject(call.arguments(), tool))
            .map(object -> reshaped(unwrapped(object, tool), tool))
            .filter(object -> !strict.equals(Optional.of(object)));
    if (meant.isPresent()) {
      step.say("Mended the arguments `{0}`.", Texts.cutEnd(oneLine(call.arguments()), 120));
    }
    return new ToolCall(
        call.id(), tool.name(), meant.map(JsonNode::toString).orElse(call.arguments()));
  }

  private Optional<ToolSpec> tool(String name) {
    return only(tools.stream().filter(tool -> tool.name().equals(name)))
        .or(
            () -> {
              String bare = plain(name.replaceAll("^(functions?|tools?)[.:]|<\\|.*|\\(\\)$", ""));
              return only(tools.stream().filter(tool -> plain(tool.name()).equals(bare)));
            });
  }

  private static Optional<JsonNode> looseObject(String text, ToolSpec tool) {
    List<JsonNode> values = LooseJson.values(text);
    // Some servers send {} first, or the whole object twice.
    List<JsonNode> real = values.stream().filter(value -> !isNothing(value)).distinct().toList();
    if (real.isEmpty()) {
      return values.isEmpty() ? Optional.empty() : Optional.of(Json.object());
    }
    return only(real.stream()).flatMap(value -> asObject(value, tool));
  }

  private static Optional<JsonNode> asObject(JsonNode value, ToolSpec tool) {
    if (value.isArray() && value.size() == 1 && value.get(0).isObject()) {
      return Optional.of(value.get(0));
    }
    if (!value.isTextual()) {
      return Optional.of(value).filter(JsonNode::isObject);
    }
    return value.asText().strip().startsWith("{")
        ? looseObject(value.asText(), tool)
        : only(tool.required().stream()).map(name -> Json.object().set(name, value));
  }

  private static JsonNode unwrapped(JsonNode arguments, ToolSpec tool) {
    boolean named = arguments.path("name").asText().equals(tool.name());
    if (arguments.size() != (named ? 2 : 1) || takesAnyName(tool)) {
      return arguments;
    }
    return arguments
        .propertyStream()
        .filter(field -> WRAPPERS.contains(field.getKey()) || field.getKey().equals(tool.name()))
        .filter(field -> tool.parameter(field.getKey()).isMissingNode())
        .map(Map.Entry::getValue)
        .map(inner -> Json.parseObject(inner.asText()).orElse(inner))
        .filter(JsonNode::isObject)
        .findFirst()
        .orElse(arguments);
  }

  private static JsonNode reshaped(JsonNode arguments, ToolSpec tool) {
    ObjectNode mended = Json.object();
    arguments.forEachEntry(
        (key, value) -> {
          String name =
              parameter(key, tool).filter(meant -> claims(arguments, meant, tool) == 1).orElse(key);
          if (!(key.isEmpty() && isNothing(value))) {
            mended.set(name, value(value, tool.parameter(name).path("type").asText()));
          }
        });
    return mended;
  }

  /** How many of the keys are, or could stand for, one parameter. */
  private static long claims(JsonNode arguments, String name, ToolSpec tool) {
    return arguments
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(key -> parameter(key, tool).orElse(key).equals(name))
        .count();
  }

  private static Optional<String> parameter(String key, ToolSpec tool) {
    if (!tool.parameter(key).isMissingNode() || takesAnyName(tool)) {
      return Optional.empty();
    }
    return only(
        tool.parameters().stream()
            .filter(
                name ->
                    plain(name).equals(plain(key))
                        || OTHER_NAMES.getOrDefault(name, Set.of()).contains(plain(key))));
  }

  private static JsonNode value(JsonNode value, String type) {
    boolean plainType = Set.of("string", "integer", "number", "boolean").contains(type);
    if (plainType && value.has("value") && value.path("type").asText().equals(type)) {
      return value.get("value"); // The model has copied the schema's form.
    }
    if (plainType && value.isArray() && value.size() == 1 && value.get(0).isValueNode()) {
      return value.get(0);
    }
    if (type.equals("array") && value.isObject()) {
      return Json.array().add(value);
    }
    boolean container = type.equals("array") || type.equals("object");
    return container && value.isTextual()
        ? only(LooseJson.values(value.asText()).stream())
            .filter(JsonNode::isContainerNode)
            .orElse(value)
        : value;
  }

  private static boolean takesAnyName(ToolSpec tool) {
    JsonNode others = tool.schema().path("additionalProperties");
    return others.asBoolean() || others.isObject();
  }

  private static boolean isNothing(JsonNode value) {
    return value.isContainerNode() ? value.isEmpty() : value.isNull() || value.asText().isEmpty();
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[\\s_-]", "");
  }

  private static String oneLine(String text) {
    return text.replace('`', ' ').replaceAll("\\s+", " ");
  }

  private static <T> Optional<T> only(Stream<T> candidates) {
    List<T> found = candidates.limit(2).toList();
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }
}
