package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Json;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One entry of presets.json. */
record Vendor(JsonNode entry) {
  private static final JsonNode FILE = Json.resource(Vendor.class, "presets.json");

  static final List<Vendor> ALL = FILE.path("presets").valueStream().map(Vendor::new).toList();

  /** What is assumed of a server that is no known vendor's. */
  static final Vendor ANY_SERVER = new Vendor(FILE.path("any_server"));

  /** A server that iagent has started: llama-server or Ollama. */
  static final Vendor OWN_SERVER = new Vendor(FILE.path("own_server"));

  static Optional<Vendor> named(String name) {
    return ALL.stream().filter(vendor -> vendor.name().equalsIgnoreCase(name)).findFirst();
  }

  static Optional<Vendor> makerOf(String model) {
    return ALL.stream().filter(vendor -> fits(vendor.entry.path("models"), model)).findFirst();
  }

  static Optional<Vendor> at(BaseUrl url) {
    return ALL.stream().filter(vendor -> vendor.owns(url)).findFirst();
  }

  /** Some quirks go with a model, whoever serves it. */
  static boolean modelHas(String model, Quirk quirk) {
    return fits(FILE.path("model_quirks").path(quirk.name()), model);
  }

  String name() {
    return entry.path("name").asText();
  }

  String defaultModel() {
    return entry.path("default_model").asText();
  }

  @Nullable String keyVariable() {
    return entry.path("key_variable").textValue();
  }

  /** Another name for that variable, which the vendor's own clients also read. */
  Optional<String> otherKeyVariable() {
    return Optional.ofNullable(entry.path("other_key_variable").textValue());
  }

  /** The variable in which the vendor's own clients look for a host, and perhaps a port. */
  Optional<String> hostVariable() {
    return Optional.ofNullable(entry.path("host_variable").textValue());
  }

  String urlVariable() {
    return name().toUpperCase(Locale.ROOT) + "_BASE_URL";
  }

  Protocol protocol() {
    return Protocol.named(entry.path("protocol").asText());
  }

  BaseUrl url() {
    return BaseUrl.parse(entry.path("urls").path(0).asText(), name());
  }

  /** The path under which this vendor speaks a protocol. */
  String path(Protocol protocol) {
    String usual = entry.has("urls") ? url().path() : "";
    return protocol == Protocol.MESSAGES ? entry.path("messages_path").asText(usual) : usual;
  }

  boolean owns(BaseUrl url) {
    return entry
        .path("urls")
        .valueStream()
        .anyMatch(own -> BaseUrl.parse(own.asText(), name()).origin().equals(url.origin()));
  }

  /** The name of the token limit in Chat Completions. */
  String limitField() {
    return entry.path("limit_field").asText("max_tokens");
  }

  /** The Chat Completions fields that turn thinking "on" or "off", or go with a "level". */
  JsonNode thinkingSwitch(String position) {
    return entry.path("thinking").path(position);
  }

  /** The Chat Completions fields that every request has. */
  JsonNode constantFields() {
    return entry.path("fields");
  }

  boolean has(Quirk quirk) {
    return entry.path("quirks").valueStream().anyMatch(q -> q.asText().equals(quirk.name()));
  }

  private static boolean fits(JsonNode pattern, String model) {
    return pattern.isTextual()
        && Pattern.compile(pattern.asText(), Pattern.CASE_INSENSITIVE).matcher(model).find();
  }
}
