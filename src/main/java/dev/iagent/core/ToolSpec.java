package dev.iagent.core;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The one declaration of a tool. The model's schema, argument checks, help and completion all come
 * from it.
 *
 * @param schema a JSON Schema of type object
 * @param readOnly whether a call changes nothing
 */
public record ToolSpec(String name, String description, JsonNode schema, boolean readOnly) {

  /** The types of plain parameters. */
  public enum Type {
    STRING,
    INTEGER,
    BOOLEAN
  }

  public static Builder named(String name, String description) {
    return new Builder(name, description);
  }

  /** The parameters' names, in the order of their declaration. */
  public List<String> parameters() {
    return schema.path("properties").propertyStream().map(Map.Entry::getKey).toList();
  }

  public List<String> required() {
    return schema.path("required").valueStream().map(JsonNode::asText).toList();
  }

  /** The schema of one parameter; a missing node if there is none of that name. */
  public JsonNode parameter(String parameterName) {
    return schema.path("properties").path(parameterName);
  }

  /** Such as {@code read_file(path, offset?, limit?)}. */
  public String signature() {
    List<String> required = required();
    return parameters().stream()
        .map(parameter -> required.contains(parameter) ? parameter : parameter + "?")
        .collect(joining(", ", name + "(", ")"));
  }

  /** Declares a tool with plain parameters. Put the one that says most about a call first. */
  public static final class Builder {
    private final String name;
    private final String description;
    private final ObjectNode schema = Json.object().put("type", "object");
    private final ObjectNode properties = schema.putObject("properties");
    private boolean readOnly;

    private Builder(String name, String description) {
      this.name = name;
      this.description = description;
    }

    public Builder required(String parameter, Type type, String meaning) {
      schema.withArrayProperty("required").add(parameter);
      return optional(parameter, type, meaning);
    }

    public Builder optional(String parameter, Type type, String meaning) {
      properties
          .putObject(parameter)
          .put("type", type.name().toLowerCase(Locale.ROOT))
          .put("description", meaning);
      return this;
    }

    public Builder readOnly() {
      readOnly = true;
      return this;
    }

    public ToolSpec build() {
      return new ToolSpec(name, description, schema, readOnly);
    }
  }
}
