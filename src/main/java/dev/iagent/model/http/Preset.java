package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A provider that can be chosen by name: one entry of presets.json.
 *
 * @param keyVariable the environment variable that holds its key; null if it takes none
 * @param otherKeyVariable another name for that, which the vendor's own clients also read
 * @param hostVariable where the vendor's own clients look for a host, and perhaps a port
 * @param entry also has its Chat Completions fields, which {@code ChatWriter} reads
 */
public record Preset(
    String name,
    String defaultModel,
    @Nullable String keyVariable,
    @Nullable String otherKeyVariable,
    @Nullable String hostVariable,
    Protocol protocol,
    List<BaseUrl> urls,
    List<Quirk> quirks,
    JsonNode entry) {
  private static final Map<String, Pattern> PATTERNS = new ConcurrentHashMap<>();
  private static final JsonNode FILE = Json.resource(Preset.class, "presets.json");
  private static final List<Preset> ALL =
      FILE.path("presets").valueStream().map(Preset::read).toList();

  /** What is assumed of a server that is no known vendor's. */
  static final Preset ANY_SERVER = read(FILE.path("any_server"));

  /** A server that iagent has started: llama-server or Ollama. */
  static final Preset OWN_SERVER = read(FILE.path("own_server"));

  private static Preset read(JsonNode entry) {
    return new Preset(
        entry.path("name").asText(),
        entry.path("default_model").asText(),
        entry.path("key_variable").textValue(),
        entry.path("other_key_variable").textValue(),
        entry.path("host_variable").textValue(),
        Protocol.named(entry.path("protocol").asText()),
        entry.path("urls").valueStream().map(url -> BaseUrl.parse(url.asText(), "")).toList(),
        entry.path("quirks").valueStream().map(quirk -> Quirk.valueOf(quirk.asText())).toList(),
        entry);
  }

  /** In the order in which their keys are looked for. */
  public static List<Preset> all() {
    return ALL;
  }

  static Optional<Preset> first(Predicate<Preset> wanted) {
    return ALL.stream().filter(wanted).findFirst();
  }

  /** The provider whose own server is at an address. */
  public static Optional<Preset> at(String address) {
    try {
      return at(BaseUrl.parse(address.contains("://") ? address : "http://" + address, ""));
    } catch (IagentException e) {
      return Optional.empty();
    }
  }

  static Optional<Preset> at(BaseUrl url) {
    return first(preset -> preset.owns(url));
  }

  /** The provider whose address a variable such as OPENAI_BASE_URL changes. */
  public static Optional<Preset> redirectedBy(String variable) {
    return first(each -> variable.equals(each.urlVariable()) || variable.equals(each.hostVariable));
  }

  static Optional<Preset> named(String name) {
    return first(preset -> preset.name.equalsIgnoreCase(name));
  }

  static Optional<Preset> makerOf(String model) {
    return first(preset -> fits(preset.entry.path("models"), model));
  }

  /** Some quirks go with a model, whoever serves it. */
  static boolean modelHas(String model, Quirk quirk) {
    return fits(FILE.path("model_quirks").path(quirk.name()), model);
  }

  boolean has(Quirk quirk) {
    return quirks.contains(quirk);
  }

  boolean owns(BaseUrl url) {
    return urls.stream().anyMatch(own -> own.origin().equals(url.origin()));
  }

  String urlVariable() {
    return name.toUpperCase(Locale.ROOT) + "_BASE_URL";
  }

  /** The path under which it speaks a protocol. */
  String path(Protocol spoken) {
    String usual = urls.isEmpty() ? "" : urls.get(0).path();
    return spoken == Protocol.MESSAGES ? entry.path("messages_path").asText(usual) : usual;
  }

  private static boolean fits(JsonNode pattern, String model) {
    return pattern.isTextual()
        && PATTERNS
            .computeIfAbsent("(?i)" + pattern.asText(), Pattern::compile)
            .matcher(model)
            .find();
  }
}
