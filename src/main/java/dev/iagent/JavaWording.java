package dev.iagent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Json;
import dev.iagent.util.Text;

/**
 * Rewords messages for a Java program, which has no magics or cells. It works as a translation
 * does.
 */
final class JavaWording {
  static final JsonNode BY_TEMPLATE = Json.resource(JavaWording.class, "java-wording.json");

  private JavaWording() {}

  static String of(Text text) {
    return text.in(template -> BY_TEMPLATE.path(template).asText(template)).toString();
  }
}
