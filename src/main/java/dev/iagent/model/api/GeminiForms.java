package dev.iagent.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Part;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Gemini's own ways of writing fields, schemas and attachments. */
final class GeminiForms {
  private static final Pattern CAPITAL = Pattern.compile("[A-Z]");
  private static final Pattern AFTER_UNDERSCORE = Pattern.compile("_([a-z])");

  private GeminiForms() {}

  /**
   * An object with its own fields in snake_case. The API takes either case, and clients mix them.
   */
  static ObjectNode fields(JsonNode object) {
    ObjectNode renamed = Json.object();
    object.forEachEntry(
        (name, value) -> {
          if (!value.isNull()) {
            renamed.set(CAPITAL.matcher(name).replaceAll("_$0").toLowerCase(Locale.ROOT), value);
          }
        });
    return renamed;
  }

  /** The API takes one thing where it wants a list. */
  static List<JsonNode> list(JsonNode value) {
    return value.isArray()
        ? value.valueStream().toList()
        : value.isMissingNode() ? List.of() : List.of(value);
  }

  /** A schema in Gemini's subset of OpenAPI, as a JSON Schema. */
  static ObjectNode jsonSchema(JsonNode given) {
    ObjectNode schema = Json.object();
    fields(given)
        .forEachEntry(
            (field, value) -> {
              String name =
                  AFTER_UNDERSCORE
                      .matcher(field)
                      .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
              switch (name) {
                case "propertyOrdering", "nullable" -> {}
                case "type" -> schema.put(name, value.asText().toLowerCase(Locale.ROOT));
                case "items" -> schema.set(name, jsonSchema(value));
                case "anyOf" ->
                    value.forEach(each -> schema.withArrayProperty(name).add(jsonSchema(each)));
                case "properties" -> {
                  ObjectNode properties = schema.putObject(name);
                  value.forEachEntry((key, each) -> properties.set(key, jsonSchema(each)));
                }
                // These may come as text.
                case "minItems", "maxItems", "minLength", "maxLength" ->
                    schema.put(name, value.asLong());
                default -> schema.set(name, value);
              }
            });
    return given.path("nullable").asBoolean()
        ? Json.object()
            .set("anyOf", Json.array().add(schema).add(Json.object().put("type", "null")))
        : schema;
  }

  /** A text file as its text, and anything else as an image. */
  static Part inlineData(JsonNode given) {
    JsonNode blob = fields(given);
    String type = blob.path("mime_type").asText();
    // Google's clients write the base64 that is safe in an address, and models want the usual one.
    String data = blob.path("data").asText().replace('-', '+').replace('_', '/');
    if (!type.startsWith("text/")) {
      return new Part.Image(type, data);
    }
    try {
      return new Part.Text(new String(Base64.getDecoder().decode(data), StandardCharsets.UTF_8));
    } catch (IllegalArgumentException e) {
      throw new IagentException("inline_data is not base64.", "");
    }
  }
}
