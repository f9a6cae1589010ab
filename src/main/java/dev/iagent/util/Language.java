package dev.iagent.util;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The language in which iagent speaks to people. The code writes English, which is also what models
 * are sent. A translation is a file that maps each template of a {@link Text} to its own.
 */
public enum Language {
  EN,
  ZH;

  private static final Lazy<JsonNode> CHINESE =
      new Lazy<>(() -> Json.resource(Language.class, "zh.json"));

  /** Goes by the variables that gettext does, and else by Java's own locale. */
  public static Language ofLocale(Map<String, String> environment) {
    // The kernel is started with an LC_ALL of ours, and the user's is kept under another name.
    String locale =
        Stream.of("LANGUAGE", "USER_LC_ALL", "LC_ALL", "LC_MESSAGES", "LANG")
            .map(name -> environment.getOrDefault(name, ""))
            .filter(value -> value.matches("[a-z]{2}.*"))
            .findFirst()
            .orElseGet(() -> Locale.getDefault().getLanguage());
    return locale.startsWith("zh") ? ZH : EN;
  }

  public String say(Text text) {
    return (this == EN ? text : text.in(english -> CHINESE.get().path(english).asText(english)))
        .toString();
  }
}
