package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.iagent.agent.Usage;
import dev.iagent.util.Json;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What prices.json says of a model: what its tokens cost, and how many it reads at once. */
final class Prices {
  private static final JsonNode MODELS = Json.resource(Prices.class, "prices.json").path("models");
  private static final double TOKENS_PER_PRICE = 1e6;

  private Prices() {}

  static Usage usage(Route route, TokenCounts tokens) {
    return new Usage(tokens.input(), tokens.cacheRead(), tokens.output(), dollars(route, tokens));
  }

  static OptionalInt contextWindow(Route route) {
    // OpenRouter's models are other vendors', and it writes claude-haiku-4-5 with a dot.
    Stream<JsonNode> entries =
        route.has(Quirk.REPORTS_COST)
            ? Stream.of(route.model(), route.model().replace('.', '-')).map(Prices::listPrice)
            : Stream.of(entry(route));
    return entries.mapToInt(entry -> entry.path("context").asInt()).filter(n -> n > 0).findFirst();
  }

  private static JsonNode entry(Route route) {
    return route.isVendorsOwn() ? MODELS.path(route.name()) : listPrice(route.model());
  }

  private static @Nullable Double dollars(Route route, TokenCounts tokens) {
    if (route.has(Quirk.REPORTS_COST) || (!route.isVendorsOwn() && tokens.cost() != null)) {
      return tokens.cost();
    }
    JsonNode price = entry(route);
    if (price.isMissingNode() || tokens.input() == 0) {
      return null;
    }
    if (tokens.input() > price.path("long").path("above").asLong(Long.MAX_VALUE)) {
      price = price.path("long");
    }
    double input = price.path("input").asDouble();
    double total =
        (tokens.input() - tokens.cacheRead() - tokens.cacheWrite()) * input
            + tokens.cacheRead() * price.path("cache_read").asDouble(input)
            + tokens.cacheWrite() * price.path("cache_write").asDouble(input)
            + tokens.output() * price.path("output").asDouble();
    return total / TOKENS_PER_PRICE;
  }

  /** A proxy, such as a class's, is taken to pass on the vendor's price, so that max_cost works. */
  private static JsonNode listPrice(String model) {
    String afterVendor = "/" + model;
    return MODELS
        .propertyStream()
        .filter(entry -> entry.getKey().equals(model) || entry.getKey().endsWith(afterVendor))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElseGet(MissingNode::getInstance);
  }

  /**
   * What a server counted.
   *
   * @param input includes the tokens read from the cache and written to it
   * @param cost the server's own figure, if it gave one
   */
  record TokenCounts(
      long input, long cacheRead, long cacheWrite, long output, @Nullable Double cost) {
    static final TokenCounts UNREPORTED = new TokenCounts(0, 0, 0, 0, null);

    static @Nullable Double costIn(JsonNode usage) {
      return usage.path("cost").isNumber() ? usage.path("cost").asDouble() : null;
    }
  }
}
