package dev.iagent.model.http;

import dev.iagent.agent.Limits;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The settings that choose and tune a model; null where unset.
 *
 * @param model "provider/model" or a bare name; with {@code baseUrl}, whatever the server wants
 * @param protocol "chat", "responses" or "messages"
 * @param thinking "off", "on", "low", "medium" or "high"
 * @param variables looks up a vendor's own variable, such as OPENAI_API_KEY
 * @param headers sent with each request; their values are secret
 */
public record ModelOptions(
    @Nullable String model,
    @Nullable String baseUrl,
    @Nullable String apiKey,
    @Nullable String protocol,
    @Nullable Double temperature,
    @Nullable Integer maxTokens,
    @Nullable String thinking,
    @Nullable Integer contextWindow,
    Function<String, Optional<String>> variables,
    Map<String, String> headers) {

  /** With what an agent or a request has of its own. */
  public ModelOptions within(Limits own) {
    Limits all = own.over(limits());
    return new ModelOptions(
        model,
        baseUrl,
        apiKey,
        protocol,
        all.temperature(),
        all.maxTokens(),
        all.thinking(),
        contextWindow,
        variables,
        headers);
  }

  Limits limits() {
    return new Limits(null, temperature, maxTokens, thinking);
  }

  // The default would print the key.
  @Override
  public String toString() {
    return "ModelOptions[" + model + "]";
  }

  /** The setting {@code headers}, which is written as "Name: value; Other: value". */
  public static final class ExtraHeaders {
    /** Only what HTTP can carry, so that no library ever quotes a value in an error. */
    public static final String FORM = "[\\w-]++: *+[!-~][ -~]*+";

    // A value, such as a cookie, may hold a semicolon too.
    private static final Pattern BETWEEN = Pattern.compile("; *(?=[\\w-]+:)");

    private ExtraHeaders() {}

    /** Takes text of the right {@link #FORM}. */
    public static Map<String, String> parse(String text) {
      var headers = new LinkedHashMap<String, String>();
      BETWEEN
          .splitAsStream(text.replaceFirst("; *$", ""))
          .map(header -> header.split(":", 2))
          .forEach(parts -> headers.put(parts[0], parts[1].strip()));
      return headers;
    }
  }

  /** With nothing from the user's settings or environment. */
  public static ModelOptions plain(
      @Nullable String model, @Nullable String baseUrl, @Nullable Integer maxTokens) {
    return new ModelOptions(
        model, baseUrl, null, null, null, maxTokens, null, null, any -> Optional.empty(), Map.of());
  }
}
