package dev.iagent.agent;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Spelling;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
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
        throw misfit(tool, "{0} needs the parameter {1}.", tool.name(), name);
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
      throw misfit(tool, "The arguments of {0} do not fit: {1}.", tool.name(), named);
    }
  }

  private static boolean hasOnlyPlainKeywords(JsonNode schema) {
    return schema.propertyStream().map(Map.Entry::getKey).allMatch(PLAIN_KEYWORDS::contains);
  }

  private static JsonNode parse(ToolSpec tool, String json) {

    try {
      JsonNode arguments = json.isBlank() ? Json.object() : Json.parse(json);
      if (!arguments.isObject()) {
        throw misfit(tool, "The arguments of {0} are not a JSON object.", tool.name());
      }
      return arguments;
    } catch (JsonProcessingException e) {
      throw misfit(
          tool, "The arguments of {0} are not valid JSON: {1}.", tool.name(), Json.fault(e));
    }
  }

  private static JsonNode fit(ToolSpec tool, String name, JsonNode value) {
    JsonNode others = tool.schema().path("additionalProperties");
    if (tool.parameter(name).isMissingNode() && !others.asBoolean() && !others.isObject()) {
      throw new IagentException(
          Text.of("{0} has no parameter {1}.", tool.name(), Texts.cutEnd(name, 80)),
          Spelling.suggest(name, tool.parameters(), howToCall(tool)));
    }
    var coercion = new Coercion(tool.schema());
    JsonNode schema = tool.parameter(name).isMissingNode() ? others : tool.parameter(name);
    String type = String.join(" or ", coercion.types(schema));
    return coercion
        .fit(value, schema)
        .orElseThrow(
            () ->
                misfit(
                    tool,
                    "The parameter {0} of {1} must be of type {2}, not {3}.",
                    name,
                    tool.name(),
                    type,
                    Texts.cutEnd(value.toString(), 80)));
  }

  private static Text howToCall(ToolSpec tool) {
    return Text.of("Its form is {0}.", tool.signature());
  }

  private static IagentException misfit(
      ToolSpec tool, @Template String problem, Object... arguments) {
    return new IagentException(Text.of(problem, arguments), howToCall(tool));
  }

  /** An optional whole number that must be 1 or more. */
  public static long positive(JsonNode arguments, String name, long otherwise) {
    // Through a double, a number too large for a long becomes the largest one.
    long value = arguments.has(name) ? (long) arguments.path(name).asDouble() : otherwise;
    if (value < 1) {
      throw new IagentException(
          "{0} must be 1 or more, not {1}.", "Raise it, or leave it out.", name, value);
    }
    return value;
  }
}
