package dev.iagent.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.iagent.agent.Part;
import dev.iagent.util.Json;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Text and images, as far as the dialects agree: a list of parts with a type each. */
public final class Parts {
  private Parts() {}

  public static ArrayNode write(
      List<Part> parts, String textType, Function<Part.Image, JsonNode> image) {
    ArrayNode content = Json.array();
    for (Part part : parts) {
      content.add(
          part instanceof Part.Text words
              ? Json.object().put("type", textType).put("text", words.text())
              : image.apply((Part.Image) part));
    }
    return content;
  }

  public static List<Part> of(String text, List<Part.Image> images) {
    return Stream.<Part>concat(Stream.of(new Part.Text(text)), images.stream()).toList();
  }

  public static String text(List<Part> parts, String separator) {
    return parts.stream()
        .flatMap(part -> Stream.ofNullable(part instanceof Part.Text words ? words.text() : null))
        .collect(Collectors.joining(separator));
  }

  public static List<Part.Image> images(List<Part> parts) {
    return parts.stream().filter(Part.Image.class::isInstance).map(Part.Image.class::cast).toList();
  }

  public static String dataUrl(Part.Image image) {
    return "data:" + image.mediaType() + ";base64," + image.base64();
  }
}
