package dev.iagent.rails;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.core.Json;
import dev.iagent.core.ToolSpec;
import dev.iagent.workspace.Listing;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The schema of a reply that is one thought and one call. The server turns it into a grammar, and
 * the model can write nothing else.
 *
 * @param named the files that the task speaks of, which need not exist
 */
record ReplySchema(Listing folder, List<String> named) {
  private static final int THOUGHT_CHARACTERS = 200;
  // A server's grammar takes time by the number of choices.
  private static final int MOST_CHOICES = 60;
  private static final int DEEPEST = 6;
  private static final Set<String> NEED_A_FILE = Set.of("read_file", "edit_file");
  private static final String RELATIVE_PATH = "^[^/~ \"\\\\\\n][^\"\\\\\\n]*$";

  JsonNode of(List<ToolSpec> tools) {
    ObjectNode schema = Json.object();
    ArrayNode choices = schema.putArray("anyOf");
    for (ToolSpec tool : tools) {
      if (!(NEED_A_FILE.contains(tool.name()) && folder.isWhole() && files().isEmpty())) {
        choices.add(call(tool));
      }
    }
    return schema;
  }

  private JsonNode call(ToolSpec tool) {
    ObjectNode call = Json.object().put("type", "object");
    ObjectNode fields = call.putObject("properties");
    fields.putObject("thought").put("type", "string").put("maxLength", THOUGHT_CHARACTERS);
    fields.putObject("tool").put("const", tool.name());
    ObjectNode arguments = simplified(tool.schema(), 0);
    fields.set("arguments", arguments);
    if (arguments.at("/properties/path") instanceof ObjectNode path) {
      holdPath(tool.name(), path);
    }
    call.putArray("required").add("thought").add("tool").add("arguments");
    return call.put("additionalProperties", false);
  }

  // Otherwise a small model invents /path/to/file.
  private void holdPath(String tool, ObjectNode path) {
    if (NEED_A_FILE.contains(tool) && folder.isWhole() && files().size() <= MOST_CHOICES) {
      files().forEach(path.putArray("enum")::add);
    } else if (NEED_A_FILE.contains(tool) || tool.equals("write_file")) {
      path.put("pattern", RELATIVE_PATH);
    }
  }

  // A named file that is missing stays a choice, or the model would be made to read another.
  private List<String> files() {
    return Stream.concat(folder.files().stream(), named.stream()).distinct().toList();
  }

  /** Keeps what every server can make a grammar of. The call is checked in full later. */
  private static ObjectNode simplified(JsonNode schema, int depth) {
    ObjectNode simple = Json.object();
    if (depth == DEEPEST) {
      return simple;
    }
    Stream.of("type", "enum", "required")
        .filter(schema::hasNonNull)
        .forEach(key -> simple.set(key, schema.get(key)));
    if (schema.path("items").isObject()) {
      simple.set("items", simplified(schema.get("items"), depth + 1));
    }
    if (schema.has("properties")) {
      ObjectNode fields = simple.putObject("properties");
      schema.get("properties").forEachEntry((k, v) -> fields.set(k, simplified(v, depth + 1)));
      JsonNode others = schema.path("additionalProperties");
      simple.put("additionalProperties", others.asBoolean() || others.isObject());
    }
    return simple;
  }
}
