package dev.iagent.agent;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.util.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The one declaration of a tool. The model's schema, argument checks, help and completion all come
 * from it.
 *
 * @param schema a JSON Schema of type object
 * @param mainParameter the one that says most about a call; empty if there are none
 * @param language what the main parameter is written in, such as "bash"; empty unless it is code
 * @param isLenient whether the tool makes sense of more than its schema asks a model for
 */
public record ToolSpec(
    String name,
    String description,
    JsonNode schema,
    Risk risk,
    String mainParameter,
    String language,
    boolean isLenient) {
  /** What a call can do, which decides whether it is asked about and whether files are watched. */
  public enum Risk {
    /** It changes nothing, so it is among `--tools read-only` and may run beside others. */
    READ_ONLY,
    /** It changes only the run, or works through calls that are judged themselves. */
    HARMLESS,
    /** It changes what the kernel stores, and none of the user's files. */
    STORES,
    /** It writes the file that its main parameter names. */
    WRITES_FILE,
    /** It may change anything. */
    UNKNOWN,
    /** It does not say that it is safe. The user is asked, and with nobody there it runs. */
    MAYBE_DESTRUCTIVE,
    DESTRUCTIVE,
    /** Its author wants each call to be asked about. */
    TO_APPROVE,
    /** It may change anything, and the user has said that it never needs approval. */
    APPROVED;

    /** The risk of a function that a user has made a tool. */
    public static Risk declared(boolean readOnly, boolean approve) {
      return approve ? TO_APPROVE : readOnly ? READ_ONLY : UNKNOWN;
    }

    public boolean mayChangeFiles() {
      return this != READ_ONLY && this != HARMLESS && this != STORES;
    }
  }

  /** The types of plain parameters. */
  public enum Type {
    STRING,
    INTEGER,
    BOOLEAN
  }

  /** A tool whose schema is given whole. Its main parameter is the first that it requires. */
  public static ToolSpec of(String name, String description, JsonNode schema, Risk risk) {
    String main =
        Stream.concat(
                schema.path("required").valueStream().map(JsonNode::asText),
                schema.path("properties").propertyStream().map(Map.Entry::getKey))
            .findFirst()
            .orElse("");
    return new ToolSpec(name, description, schema, risk, main, "", false);
  }

  public static Builder named(String name, String description) {
    return new Builder(name, description);
  }

  public ToolSpec lenient() {
    return new ToolSpec(name, description, schema, risk, mainParameter, language, true);
  }

  public boolean readOnly() {
    return risk == Risk.READ_ONLY;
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

  /** Declares a tool with plain parameters. The first is its main parameter. */
  public static final class Builder {
    private final String name;
    private final String description;
    private final ObjectNode schema = Json.object().put("type", "object");
    private final ObjectNode properties = schema.putObject("properties");
    private Risk risk = Risk.UNKNOWN;
    private String language = "";

    private Builder(String name, String description) {
      this.name = name;
      this.description = description;
    }

    /** Declares a parameter that is text. */
    public Builder required(String parameter, String meaning) {
      return required(parameter, Type.STRING, meaning);
    }

    public Builder required(String parameter, Type type, String meaning) {
      schema.withArrayProperty("required").add(parameter);
      return optional(parameter, type, meaning);
    }

    public Builder optional(String parameter, String meaning) {
      return optional(parameter, Type.STRING, meaning);
    }

    public Builder optional(String parameter, Type type, String meaning) {
      properties
          .putObject(parameter)
          .put("type", type.name().toLowerCase(Locale.ROOT))
          .put("description", meaning);
      return this;
    }

    public Builder risk(Risk declared) {
      risk = declared;
      return this;
    }

    public Builder readOnly() {
      return risk(Risk.READ_ONLY);
    }

    public Builder language(String declared) {
      language = declared;
      return this;
    }

    public ToolSpec build() {
      String main = properties.isEmpty() ? "" : properties.fieldNames().next();
      return new ToolSpec(name, description, schema, risk, main, language, false);
    }
  }
}
