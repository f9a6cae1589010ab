package dev.iagent.agent;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Spelling;
import dev.iagent.util.Texts;
import dev.iagent.util.schema.Coercion;
import dev.iagent.util.schema.Validator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Fits a call's arguments to the tool's whole schema. */
public final class ArgumentCheck {
  private static final Set<String> PLAIN_KEYWORDS =
      Set.of("type", "description", "title", "default", "properties", "required");
  private static final int MAX_FAULTS = 3;

  private ArgumentCheck() {}

  /**
   * Returns the arguments as the tool expects them.
   *
   * @throws IagentException naming the parameter that is unknown, missing or of the wrong type
   */
  public static ObjectNode check(ToolSpec tool, String json) {
    ObjectNode checked = Json.object();
    for (Map.Entry<String, JsonNode> argument : parse(tool, json).properties()) {
      if (!argument.getValue().isNull() || takesNull(tool, argument.getKey())) {
        checked.set(argument.getKey(), fit(tool, argument.getKey(), argument.getValue()));
      }
    }
    for (String name : tool.required()) {
      if (!checked.has(name)) {
        throw new IagentException(
            tool.name() + " needs the parameter " + name + ".", howToCall(tool));
      }
    }
    checkRest(tool, checked);
    return checked;
  }

  /** For any other parameter, a model's null means that it is left out. */
  private static boolean takesNull(ToolSpec tool, String name) {
    List<String> types = new Coercion(tool.schema()).types(tool.parameter(name));
    return types.contains("null") || (types.isEmpty() && tool.required().contains(name));
  }

  // The validator is slow to load, and most tools have nothing more to be checked.
  private static void checkRest(ToolSpec tool, ObjectNode arguments) {
    boolean plain =
        hasOnlyPlainKeywords(tool.schema())
            && arguments
                .propertyStream()
                .allMatch(
                    argument ->
                        argument.getValue().isValueNode()
                            && hasOnlyPlainKeywords(tool.parameter(argument.getKey())));
    List<String> faults =
        plain || tool.isLenient() ? List.of() : Validator.faultsIfUsable(tool.schema(), arguments);
    if (!faults.isEmpty()) {
      String named =
          faults.stream()
              .limit(MAX_FAULTS)
              .map(fault -> fault.replaceFirst("^\\$(\\.|: )", ""))
              .collect(Collectors.joining("; "));
      throw new IagentException(
          "The arguments of " + tool.name() + " do not fit: " + named + ".", howToCall(tool));
    }
  }

  private static boolean hasOnlyPlainKeywords(JsonNode schema) {
    return schema.propertyStream().map(Map.Entry::getKey).allMatch(PLAIN_KEYWORDS::contains);
  }

  private static JsonNode parse(ToolSpec tool, String json) {
    String problem = "The arguments of " + tool.name() + " are not ";
    try {
      JsonNode arguments = json.isBlank() ? Json.object() : Json.parse(json);
      if (!arguments.isObject()) {
        throw new IagentException(problem + "a JSON object.", howToCall(tool));
      }
      return arguments;
    } catch (JsonProcessingException e) {
      throw new IagentException(problem + "valid JSON: " + Json.fault(e) + ".", howToCall(tool));
    }
  }

  private static JsonNode fit(ToolSpec tool, String name, JsonNode value) {
    JsonNode others = tool.schema().path("additionalProperties");
    if (tool.parameter(name).isMissingNode() && !others.asBoolean() && !others.isObject()) {
      throw new IagentException(
          tool.name() + " has no parameter " + Texts.cutEnd(name, 80) + ".",
          Spelling.suggest(name, tool.parameters(), howToCall(tool)));
    }
    var coercion = new Coercion(tool.schema());
    JsonNode schema = tool.parameter(name).isMissingNode() ? others : tool.parameter(name);
    String type = String.join(" or ", coercion.types(schema));
    return coercion
        .fit(value, schema)
        .orElseThrow(
            () ->
                new IagentException(
                    "The parameter %s of %s must be of type %s, not %s."
                        .formatted(name, tool.name(), type, Texts.cutEnd(value.toString(), 80)),
                    howToCall(tool)));
  }

  private static String howToCall(ToolSpec tool) {
    return "Its form is " + tool.signature() + ".";
  }

  /** An optional whole number that must be 1 or more. */
  public static long positive(JsonNode arguments, String name, long otherwise) {
    // Through a double, a number too large for a long becomes the largest one.
    long value = arguments.has(name) ? (long) arguments.path(name).asDouble() : otherwise;
    if (value < 1) {
      throw new IagentException(
          name + " must be 1 or more, not " + value + ".", "Raise it, or leave it out.");
    }
    return value;
  }
}
