package dev.iagent.util;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** JSON as trees. Wire and file formats are written out by hand, so no rename can change one. */
public final class Json {
  private static final int MAX_TEXT = 80_000_000;

  private Json() {}

  // A holder, because a mapper is slow to make and building trees does not need one.
  private static final class Holder {
    static final ObjectMapper MAPPER =
        new ObjectMapper(
                JsonFactory.builder()
                    .streamReadConstraints(
                        StreamReadConstraints.builder().maxStringLength(MAX_TEXT).build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  }

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static ArrayNode array() {
    return JsonNodeFactory.instance.arrayNode();
  }

  /** Parses exactly one value; blank text gives a missing node. */
  public static JsonNode parse(String text) throws JsonProcessingException {
    return Holder.MAPPER.readTree(text);
  }

  /** The same, but a number keeps its spelling: 0.00050 does not become 5.0E-4. */
  public static JsonNode parseAsWritten(ObjectMapper mapper, String text)
      throws JsonProcessingException {
    try (JsonParser parser = new AsWritten(mapper.createParser(text))) {
      JsonNode value =
          mapper
              .reader()
              .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
              .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
              .readTree(parser);
      return value == null ? MissingNode.getInstance() : value;
    } catch (JsonProcessingException e) {
      throw e;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static JsonNode parseAsWritten(String text) throws JsonProcessingException {
    return parseAsWritten(Holder.MAPPER, text);
  }

  private static final class AsWritten extends JsonParserDelegate {
    AsWritten(JsonParser parser) {
      super(parser);
    }

    @Override
    public BigDecimal getDecimalValue() throws IOException {
      String written = getText();
      if (Double.isInfinite(Double.parseDouble(written)) || written.matches(".*[eE]-?\\d{4,}")) {
        throw new JsonParseException("A number is too large");
      }
      return new BigDecimal(written) {
        @Override
        public String toString() {
          return written;
        }
      };
    }
  }

  /** The object that the text holds; empty if it holds anything else. */
  public static Optional<JsonNode> parseObject(String text) {
    return Optional.of(parseOrMissing(text)).filter(JsonNode::isObject);
  }

  /** An object as plain Java values. */
  public static Map<String, Object> toMap(JsonNode object) {
    return Holder.MAPPER.convertValue(object, new TypeReference<>() {});
  }

  /** What is wrong with some JSON, without the parser's talk of its own features. */
  public static String fault(JsonProcessingException e) {
    return Texts.cutEnd(e.getOriginalMessage().replaceFirst("(?s)( \\(|: |\n).*", ""), 120);
  }

  /** An object in the jar, beside a class. */
  public static JsonNode resource(Class<?> neighbour, String name) {
    return parseObject(TextFiles.decode(TextFiles.resource(neighbour, name))).orElseThrow();
  }

  /** The offset just past the bracket that closes the one at {@code start}, or -1. */
  public static int endOfBrackets(String text, int start) {
    int depth = 0;
    boolean inString = false;
    for (int i = start; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"') {
        inString = !inString;
      } else if (inString) {
        i += c == '\\' ? 1 : 0;
      } else if (c == '{' || c == '[') {
        depth++;
      } else if ((c == '}' || c == ']') && --depth == 0) {
        return i + 1;
      }
    }
    return -1;
  }

  /** The value that the text holds; a missing node if it is not JSON. */
  public static JsonNode parseOrMissing(String text) {
    try {
      return parse(text);
    } catch (JsonProcessingException e) {
      return MissingNode.getInstance();
    }
  }

  /** A copy in which each text value is changed. */
  public static JsonNode mapText(JsonNode json, UnaryOperator<String> change) {
    if (json.isObject()) {
      ObjectNode changed = object();
      json.forEachEntry((name, value) -> changed.set(name, mapText(value, change)));
      return changed;
    }
    if (json.isArray()) {
      return array().addAll(json.valueStream().map(item -> mapText(item, change)).toList());
    }
    return json.isTextual() ? TextNode.valueOf(change.apply(json.asText())) : json;
  }

  /** Plain Java values, or a record, as a tree. */
  public static JsonNode of(@Nullable Object value) {
    return Holder.MAPPER.valueToTree(value);
  }
}
