package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Request;
import dev.iagent.model.api.SchemaForms;
import dev.iagent.util.Json;
import java.util.Optional;

/** The field with which each protocol holds a reply to a schema; empty where it cannot. */
final class ReplyFormat {
  private ReplyFormat() {}

  static Optional<JsonNode> forChat(Request request, Route route) {
    JsonNode schema = request.replySchema();
    if (schema == null || schema.isEmpty()) {
      return Optional.empty();
    }
    if (schema.equals(SchemaForms.anyObject()) || route.has(Quirk.JSON_WITHOUT_SCHEMA)) {
      // DeepSeek refuses this unless the prompt speaks of JSON.
      return inWords(request).filter(ReplyFormat::isOfObject).map(any -> ofType("json_object"));
    }
    return Optional.of(ofType("json_schema").set("json_schema", named(schema)));
  }

  static Optional<JsonNode> forResponses(Request request) {
    return inWords(request)
        .filter(ReplyFormat::isOfObject)
        .map(
            schema ->
                schema.equals(SchemaForms.anyObject())
                    ? ofType("json_object")
                    : ofType("json_schema").put("strict", false).<ObjectNode>setAll(named(schema)));
  }

  static Optional<JsonNode> forMessages(Request request) {
    return inWords(request)
        .map(SchemaForms::closed)
        .filter(schema -> !schema.isEmpty() && SchemaForms.isClosed(schema))
        .map(schema -> ofType("json_schema").set("schema", schema));
  }

  /** The schema, if the request's words hold it too, so that it can do without its field. */
  static Optional<JsonNode> inWords(Request request) {
    return Optional.ofNullable(request.replySchema())
        .filter(schema -> request.system().contains(schema.toString()));
  }

  private static boolean isOfObject(JsonNode schema) {
    return schema.path("type").asText().equals("object");
  }

  private static ObjectNode named(JsonNode schema) {
    ObjectNode named = Json.object().put("name", "reply").set("schema", schema);
    return SchemaForms.isStrict(schema) ? named.put("strict", true) : named;
  }

  private static ObjectNode ofType(String type) {
    return Json.object().put("type", type);
  }
}
