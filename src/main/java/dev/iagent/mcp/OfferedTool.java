package dev.iagent.mcp;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * A tool as its server describes it.
 *
 * @param name the server's own name for it, which a model may not be able to use
 */
record OfferedTool(
    String name, String description, JsonNode schema, boolean readOnly, boolean destructive) {

  static OfferedTool of(JsonNode tool) {
    String name = tool.path("name").asText();
    String description = tool.path("description").asText();
    JsonNode hints = tool.path("annotations");
    return new OfferedTool(
        name,
        description.isBlank() ? tool.path("title").asText(name) : description,
        Schemas.portable(tool.path("inputSchema")),
        hints.path("readOnlyHint").asBoolean(),
        hints.path("destructiveHint").asBoolean());
  }
}
