package dev.iagent.tool.interpreters.jshell;

import java.lang.reflect.Array;
import java.util.Base64;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes any value as JSON. What has no form there is written as its text. */
final class JsonWriter {
  private static final int MAX_DEPTH = 200;

  private final StringBuilder json = new StringBuilder();

  private JsonWriter() {}

  static String write(@Nullable Object value) {
    var writer = new JsonWriter();
    writer.value(value, 0);
    return writer.json.toString();
  }

  /** As a tool's result: text as it is, and anything else as JSON. */
  static String asText(@Nullable Object value) {
    Object plain = plain(value);
    return plain instanceof String text ? text : plain == null ? "" : write(plain);
  }

  /** The value as a map, a collection, text, a number, a boolean or null. */
  static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Optional<?> optional) {
      return plain(optional.orElse(null));
    } else if (value == null
        || value instanceof Map
        || value instanceof Collection
        || value instanceof Boolean
        || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
      return value;
    } else if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    } else if (value.getClass().isArray()) {
      return IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)).toList();
    }
    return Property.areOf(value.getClass()) ? Property.valuesOf(value) : value.toString();
  }

  private void value(@Nullable Object value, int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException(
          "A value holds itself, or is nested more than " + MAX_DEPTH + " deep.");
    }
    Object plain = plain(value);
    if (plain instanceof Map<?, ?> map) {
      items(
          '{',
          map.entrySet(),
          entry -> {
            string(asText(entry.getKey()));
            json.append(':');
            value(entry.getValue(), depth + 1);
          },
          '}');
    } else if (plain instanceof Collection<?> items) {
      items('[', items, item -> value(item, depth + 1), ']');
    } else if (plain instanceof String text) {
      string(text);
    } else {
      json.append(plain);
    }
  }

  private <T> void items(char start, Collection<T> items, Consumer<T> writeOne, char end) {
    int first = json.append(start).length();
    for (T item : items) {
      json.append(json.length() > first ? "," : "");
      writeOne.accept(item);
    }
    json.append(end);
  }

  private void string(String text) {
    json.append('"');
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      int escape = "\"\\\n\r\t".indexOf(next);
      if (escape >= 0) {
        json.append('\\').append("\"\\nrt".charAt(escape));
      } else if (next < ' ') {
        json.append("\\u").append(HexFormat.of().toHexDigits(next));
      } else {
        json.append(next);
      }
    }
    json.append('"');
  }
}
