package dev.iagent.tool.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Part;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a server's result into text and images. What a model cannot be shown is described. */
final class Results {
  private static final Set<String> IMAGE_TYPES =
      Set.of("image/png", "image/jpeg", "image/gif", "image/webp");
  // The most base64 that some providers take.
  private static final int MAX_IMAGE_SIZE = 5_000_000;
  private static final int MAX_IMAGES = 20;

  private static final int MAX_VALUES_SOUGHT = 200;

  private final List<Part.Image> images = new ArrayList<>();

  private Results() {}

  static ToolResult read(JsonNode result) {
    var parts = new Results();
    var texts = new ArrayList<String>();
    result.path("content").forEach(content -> texts.add(parts.describe(content)));
    if (result.hasNonNull("structuredContent") && !repeatsItsData(result)) {
      texts.add(result.path("structuredContent").toString());
    }
    String text = texts.isEmpty() ? "(no output)" : String.join("\n", texts);
    boolean ok = !result.path("isError").asBoolean();
    List<Part.Image> images = parts.images;
    Text size =
        images.isEmpty()
            ? Text.of("{#0} line(s)", text.lines().count())
            : Text.of("{#0} image(s)", images.size());
    return new ToolResult(ok, ok ? size : Text.of("failed"), text, images);
  }

  /** Whether the content has the values of the structured data, as the protocol only advises. */
  private static boolean repeatsItsData(JsonNode result) {
    JsonNode content = result.path("content");
    String said =
        Stream.concat(
                Stream.of(content),
                content.valueStream().map(part -> Json.parseOrMissing(part.path("text").asText())))
            .flatMap(Results::values)
            .collect(Collectors.joining("\n"));
    return !content.isEmpty()
        && values(result.path("structuredContent"))
            .limit(MAX_VALUES_SOUGHT)
            .allMatch(said::contains);
  }

  private static Stream<String> values(JsonNode node) {
    return node.isContainerNode()
        ? node.valueStream().flatMap(Results::values)
        : Stream.of(node.asText(""));
  }

  private String describe(JsonNode content) {
    if (content.has("text")) {
      return content.path("text").asText();
    }
    if (content.has("data")) {
      return binary(content.path("mimeType").asText(), content.path("data").asText());
    }
    JsonNode resource = content.path("resource");
    if (resource.isMissingNode()) {
      String about = content.path("description").asText(content.path("name").asText());
      return "[Link to " + content.path("uri").asText() + ": " + about + "]";
    }
    String body =
        resource.has("text")
            ? resource.path("text").asText()
            : binary(resource.path("mimeType").asText("data"), resource.path("blob").asText());
    return "[Resource " + resource.path("uri").asText() + "]\n" + body;
  }

  private String binary(String type, String base64) {
    byte[] bytes;
    try {
      bytes = Base64.getDecoder().decode(base64.replaceAll("\\s", ""));
    } catch (IllegalArgumentException e) {
      return "[" + type + ", damaged, not shown]";
    }
    String clean = Base64.getEncoder().encodeToString(bytes);
    boolean fits = !clean.isEmpty() && clean.length() <= MAX_IMAGE_SIZE;
    boolean shown = fits && IMAGE_TYPES.contains(type) && images.size() < MAX_IMAGES;
    if (shown) {
      images.add(new Part.Image(type, clean));
    }
    return "[" + type + ", " + Texts.count(bytes.length, "byte") + (shown ? "]" : ", not shown]");
  }
}
