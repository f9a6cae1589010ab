package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Limits;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * All that was decided about how to reach a model.
 *
 * @param model as the server wants it
 */
record Route(
    Preset vendor, BaseUrl url, Protocol protocol, String model, ApiKey key, ModelOptions options) {

  Route speaking(Protocol other) {
    return new Route(vendor, url, other, model, key, options);
  }

  Route within(Limits own) {
    return new Route(vendor, url, protocol, model, key, options.within(own));
  }

  /** Whether one of a request's options can be sent, as far as is known beforehand. */
  boolean takes(String option) {
    return protocol.takes(option)
        && vendor
            .entry()
            .path("refuses")
            .valueStream()
            .map(JsonNode::asText)
            .noneMatch(option::equals);
  }

  /** The same, at the path where such a server most likely has its API. */
  Route atUsualPath() {
    String own = vendor.path(protocol);
    BaseUrl url =
        url().path().isEmpty() && !own.isEmpty() ? url().withPath(own) : url().versioned();
    return new Route(vendor, url, protocol, model, key, options);
  }

  /** The user's own come last, and so replace ours. */
  Map<String, String> headers() {
    Map<String, String> headers = protocol.headers(key.value());
    headers.putAll(options.headers());
    return headers;
  }

  /** Servers quote the key in some of their errors. */
  String hideSecretsIn(String text) {
    var secrets = new Secrets();
    secrets.add(key.value());
    options.headers().values().forEach(secrets::add);
    return secrets.mask(text);
  }

  /** False for a proxy, whose prices and need of a key are unknown. */
  boolean isVendorsOwn() {
    return vendor.owns(url());
  }

  String name() {
    return isVendorsOwn() ? vendor.name() + "/" + model : model;
  }

  boolean has(Quirk quirk) {
    // A local model is named after its file, which says nothing of how our server behaves.
    return vendor.has(quirk)
        || (!vendor.equals(Preset.OWN_SERVER) && Preset.modelHas(model, quirk));
  }

  /** Marks the turns that may come back here as they were sent. */
  String source() {
    return protocol.label() + " " + url().origin() + " " + model;
  }

  /** The user's thinking setting, as near as the model allows; "" if there is none. */
  String thinking() {
    String set = Objects.requireNonNullElse(options.thinking(), "");
    return set.equals("off") && has(Quirk.ALWAYS_THINKS) ? "low" : set;
  }

  /** The thinking setting, if it names an effort. */
  Optional<String> effort() {
    return Optional.of(thinking()).filter(Set.of("low", "medium", "high")::contains);
  }

  /** The fields that a request has in every protocol. */
  ObjectNode newBody(String limitField) {
    ObjectNode body = Json.object().put("model", model).put("stream", true);
    boolean refusesTemperature =
        has(Quirk.FIXED_TEMPERATURE)
            || (has(Quirk.REASONING_FIXES_TEMPERATURE) && !thinking().equals("off"));
    if (options.temperature() != null && !refusesTemperature) {
      body.put("temperature", options.temperature());
    }
    if (options.maxTokens() != null) {
      body.put(limitField, options.maxTokens());
    }
    return body;
  }
}
