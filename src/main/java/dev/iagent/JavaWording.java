package dev.iagent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Json;
import dev.iagent.util.Text;

/** Words advice for a program, which has no magics or cells. It is one more translation. */
final class JavaWording {
  static final JsonNode BY_TEMPLATE = Json.resource(JavaWording.class, "java-wording.json");

  private JavaWording() {}

  static String of(Text text) {
    return text.in(template -> BY_TEMPLATE.path(template).asText(template)).toString();
  }
}
