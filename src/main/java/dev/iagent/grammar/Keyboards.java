package dev.iagent.grammar;

import dev.iagent.util.Json;
import java.text.Normalizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Undoes what a Chinese keyboard or a word processor makes of names, numbers and JSON. Text that is
 * somebody's own words never comes here.
 */
public final class Keyboards {
  private static final Pattern STRING_OR_REST =
      Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*+\"|[“”]([^“”]*+)[“”]|[^\"“”]++");

  private Keyboards() {}

  /** With ordinary letters, digits, dashes and spaces. */
  public static String plain(String typed) {
    if (typed.chars().allMatch(character -> character < 0x80)) {
      return typed; // Unicode's tables are slow to load.
    }
    return Normalizer.normalize(typed, Normalizer.Form.NFKC)
        .replaceAll("[\\p{Pd}−]", "-")
        .replace('。', '.')
        .replaceAll("\\p{Cf}", "");
  }

  /** JSON with ordinary quotes and punctuation, outside its strings. Valid JSON stays as it is. */
  public static String plainJson(String typed) {
    if (!Json.parseOrMissing(typed).isMissingNode()) {
      return typed;
    }
    return STRING_OR_REST
        .matcher(typed)
        .replaceAll(
            part ->
                Matcher.quoteReplacement(
                    part.group(1) != null
                        ? '"' + part.group(1).replace("\"", "\\\"") + '"'
                        : part.group().startsWith("\"") ? part.group() : plain(part.group())));
  }
}
