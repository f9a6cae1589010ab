package dev.iagent.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.util.Json;
import java.util.List;
import java.util.stream.Stream;

/** JSON Schemas, in the forms that the providers can hold a reply to. */
public final class SchemaForms {
  private static final List<String> HOLD_SCHEMAS =
      List.of("properties", "$defs", "definitions", "anyOf", "oneOf", "allOf", "prefixItems");

  private SchemaForms() {}

  /** What a client's "json_object" asks for. */
  public static JsonNode anyObject() {
    return Json.object().put("type", "object");
  }

  /** Whether each object in it names all its fields, and allows no other. Messages needs that. */
  public static boolean isClosed(JsonNode schema) {
    return objectsIn(schema)
        .allMatch(object -> !object.path("additionalProperties").asBoolean(true));
  }

  /** Whether each field is required too, which OpenAI needs before it enforces a schema. */
  public static boolean isStrict(JsonNode schema) {
    return schema.has("properties")
        && isClosed(schema)
        && objectsIn(schema)
            .allMatch(object -> object.path("required").size() == object.path("properties").size());
  }

  /** A copy that allows no unnamed fields, where the schema names some and is silent on others. */
  public static JsonNode closed(JsonNode schema) {
    JsonNode copy = schema.deepCopy();
    objectsIn(copy)
        .filter(object -> object.has("properties"))
        .toList()
        .forEach(object -> object.putIfAbsent("additionalProperties", BooleanNode.FALSE));
    return copy;
  }

  private static Stream<ObjectNode> objectsIn(JsonNode schema) {
    if (!(schema instanceof ObjectNode node)) {
      return Stream.empty();
    }
    Stream<JsonNode> inner = HOLD_SCHEMAS.stream().map(node::path).flatMap(JsonNode::valueStream);
    boolean isObject = node.has("properties") || node.path("type").asText().equals("object");
    return Stream.concat(
        isObject ? Stream.of(node) : Stream.empty(),
        Stream.concat(inner, Stream.of(node.path("items"))).flatMap(SchemaForms::objectsIn));
  }
}
