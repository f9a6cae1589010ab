package dev.iagent.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.core.Json;
import dev.iagent.core.Usage;

/** Usage as a recording stores it. */
final class UsageJson {
  private UsageJson() {}

  static ObjectNode write(Usage usage) {
    ObjectNode json = Json.object().put("input", usage.input()).put("output", usage.output());
    if (usage.cachedInput() > 0) {
      json.put("cached", usage.cachedInput());
    }
    return usage.dollars() == null ? json : json.put("dollars", usage.dollars());
  }

  static Usage read(JsonNode json) {
    return new Usage(
        json.path("input").asLong(),
        json.path("cached").asLong(),
        json.path("output").asLong(),
        json.path("dollars").isNumber() ? json.path("dollars").asDouble() : null);
  }
}
