package dev.iagent.model.rails;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a small model can reply: a call of a tool, an append, or its answer. Each is one field, such
 * as {@code "bash": "ls"}, since every token that it writes takes time.
 */
final class Moves {
  static final String APPEND = "append_file";

  private final List<ToolSpec> all = new ArrayList<>();
  private final boolean appendsByEdit;
  private final String answer;
  private final String plan;
  private final String fault;

  Moves(List<ToolSpec> tools) {
    all.addAll(tools);
    Optional<ToolSpec> edit =
        named("edit_file").filter(tool -> tool.parameters().contains("old_str"));
    appendsByEdit = edit.isPresent() && named(APPEND).isEmpty();
    if (appendsByEdit) {
      all.add(
          all.indexOf(edit.orElseThrow()),
          ToolSpec.named(APPEND, "Add lines to a file.")
              .required("path", "")
              .required("content", "")
              .risk(ToolSpec.Risk.WRITES_FILE)
              .build());
    }
    answer = unused("answer");
    plan = unused("plan");
    fault = unused("mistake");
    all.add(ToolSpec.named(answer, "Reply to the user.").required("text", "").build());
  }

  List<ToolSpec> all() {
    return all;
  }

  Optional<ToolSpec> named(String name) {
    return all.stream().filter(move -> move.name().equals(name)).findFirst();
  }

  /** The name of the move that ends a task. */
  String answer() {
    return answer;
  }

  /** The name of the field that holds a plan. */
  String plan() {
    return plan;
  }

  /** The name of the field that says what is wrong with some code. */
  String fault() {
    return fault;
  }

  /** The only parameter, if it is text. Its value then stands for all the arguments. */
  static Optional<String> soleText(ToolSpec move) {
    return move.required().stream()
        .filter(name -> move.parameters().size() == 1)
        .filter(name -> move.parameter(name).path("type").asText().equals("string"))
        .findFirst();
  }

  /** The call that a move stands for. */
  ToolCall call(ToolSpec move, JsonNode value) {
    if (appendsByEdit && move.name().equals(APPEND)) {
      return Steps.newAppend(value.path("path").asText(), value.path("content").asText());
    }
    JsonNode arguments =
        soleText(move)
            .filter(name -> value.isTextual())
            .<JsonNode>map(name -> Json.object().set(name, value))
            .orElse(value);
    return Steps.newCall(move.name(), arguments.toString());
  }

  /** The move that a call stands for. */
  Map.Entry<String, JsonNode> of(ToolCall call) {
    JsonNode arguments = Json.parseObject(call.arguments()).orElseGet(Json::object);
    if (appendsByEdit
        && call.name().equals("edit_file")
        && arguments.path("old_str").asText().isEmpty()) {
      ObjectNode append = Json.object().put("path", arguments.path("path").asText());
      return Map.entry(APPEND, append.put("content", arguments.path("new_str").asText()));
    }
    return Map.entry(
        call.name(),
        named(call.name()).flatMap(Moves::soleText).map(arguments::get).orElse(arguments));
  }

  /** Spaced as a model writes it, so that the server need not read the reply again. */
  static String written(JsonNode value) {
    return value.isObject()
        ? object(
            value.propertyStream().map(field -> field(field.getKey(), written(field.getValue()))))
        : value.toString();
  }

  /** Each move's form and use, a line to each. */
  String describe() {
    return all.stream().map(Moves::describe).collect(joining("\n"));
  }

  private static String describe(ToolSpec move) {
    String value =
        soleText(move)
            .map(name -> blank(move, name))
            .orElseGet(
                () ->
                    object(move.parameters().stream().map(name -> field(name, blank(move, name)))));
    return object(Stream.of(field(move.name(), value)))
        + " "
        + move.description()
        + move.parameters().stream().map(name -> describe(move, name)).collect(joining());
  }

  private static String describe(ToolSpec move, String parameter) {
    String optional = move.required().contains(parameter) ? "" : " (optional)";
    String meaning = move.parameter(parameter).path("description").asText();
    return optional.isEmpty() && meaning.isEmpty()
        ? ""
        : "\n  " + parameter + optional + ": " + meaning;
  }

  private static String blank(ToolSpec move, String parameter) {
    String word = parameter.toUpperCase(Locale.ROOT);
    boolean isText = move.parameter(parameter).path("type").asText().equals("string");
    return isText ? TextNode.valueOf(word).toString() : word;
  }

  private static String field(String name, String value) {
    return TextNode.valueOf(name) + ": " + value;
  }

  private static String object(Stream<String> fields) {
    return fields.collect(joining(", ", "{", "}"));
  }

  private String unused(String name) {
    return named(name).isEmpty() ? name : unused(name + "_");
  }
}
