package dev.iagent.providers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.core.Event;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Learns from a server's errors which fields it does not take. No table could say that of every
 * model on every server.
 */
final class OptionalFields {
  private static final String OLD_LIMIT = "max_tokens";
  private static final String NEW_LIMIT = "max_completion_tokens";
  private static final List<String> FROM_SETTINGS =
      List.of(
          "temperature",
          "reasoning_effort",
          "chat_template_kwargs",
          "output_config",
          "reasoning",
          "thinking");
  private static final List<String> OUR_OWN = List.of("stream_options", "cache_control", "include");
  private static final Pattern REFUSAL =
      Pattern.compile(
          "(?i)support|unknown|unrecognized|unexpected|not (permitted|allowed)|deprecated"
              + "|extra.(input|forbidden)");

  private final Set<String> refused = ConcurrentHashMap.newKeySet();

  ObjectNode withoutRefused(ObjectNode body) {
    if (refused.contains(OLD_LIMIT) && body.has(OLD_LIMIT)) {
      body.set(NEW_LIMIT, body.get(OLD_LIMIT));
    }
    return body.remove(refused);
  }

  /** Returns whether the error blames a field of {@code body} that will now be left out. */
  boolean learnFrom(ApiError error, JsonNode body, Consumer<Event> events) {
    String words = error.message() + " " + error.labels();
    if ((error.status() != 400 && error.status() != 422) || !REFUSAL.matcher(words).find()) {
      return false;
    }
    if (body.has(OLD_LIMIT) && words.contains(NEW_LIMIT)) {
      return refused.add(OLD_LIMIT);
    }
    Optional<String> blamed =
        Stream.concat(OUR_OWN.stream(), FROM_SETTINGS.stream())
            .filter(body::has)
            .filter(field -> Pattern.compile("\\b" + field + "\\b").matcher(words).find())
            .findFirst();
    blamed.ifPresent(refused::add);
    blamed
        .filter(FROM_SETTINGS::contains)
        .map(field -> new Event.Notice("The model refused " + field + ", so it is left out."))
        .ifPresent(events);
    return blamed.isPresent();
  }
}
