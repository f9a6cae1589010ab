package dev.iagent.model.rails;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads JSON as models write it: fenced, as a Python literal, or with a brace too many or few. */
public final class LooseJson {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(
              JsonReadFeature.ALLOW_SINGLE_QUOTES,
              JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
              JsonReadFeature.ALLOW_TRAILING_COMMA,
              JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .build();
  private static final Pattern FENCE = Pattern.compile("(?s)```(?:\\w*+\\s)?(.*)```");
  private static final Pattern STRING_OR_WORD =
      Pattern.compile(
          "(?s)\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|\\b(?:True|False|None)\\b");
  private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(.)");
  private static final Map<String, String> PYTHON =
      Map.of("True", "true", "False", "false", "None", "null");

  private LooseJson() {}

  /** The values that the text holds, one after another. Empty if it holds anything else. */
  public static List<JsonNode> values(String text) {
    String json = STRING_OR_WORD.matcher(unfenced(text)).replaceAll(m -> literal(m.group()));
    // A brace is added only after a value that is surely whole.
    boolean whole = json.matches("(?s).*[\"'}\\]]");
    return Stream.of(json, whole ? json + "}" : "", json.replaceFirst("}\\z", ""))
        .map(LooseJson::parse)
        .filter(values -> !values.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  static String unfenced(String text) {
    Matcher fence = FENCE.matcher(text.strip());
    return (fence.matches() ? fence.group(1) : text).strip();
  }

  private static String literal(String token) {
    String json =
        PYTHON.containsKey(token)
            ? PYTHON.get(token)
            : ESCAPE.matcher(token).replaceAll(m -> Matcher.quoteReplacement(escape(m.group())));
    return Matcher.quoteReplacement(json);
  }

  // As in a Python string, the backslash of \d stands for itself.
  private static String escape(String pair) {
    if (pair.equals("\\'")) {
      return "\\u0027";
    }
    return "\"\\/bfnrtu".indexOf(pair.charAt(1)) >= 0 ? pair : "\\" + pair;
  }

  private static List<JsonNode> parse(String json) {
    List<JsonNode> values = new ArrayList<>();
    try (JsonParser parser = MAPPER.createParser(json)) {
      while (parser.nextToken() != null) {
        values.add(MAPPER.readTree(parser));
      }
      return values;
    } catch (IOException e) {
      return List.of();
    }
  }
}
