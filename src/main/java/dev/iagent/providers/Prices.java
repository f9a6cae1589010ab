package dev.iagent.providers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.iagent.core.Usage;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns token counts into dollars, by prices.json. */
final class Prices {
  private static final JsonNode MODELS = DataFile.read("prices.json").path("models");
  private static final double TOKENS_PER_PRICE = 1e6;

  private Prices() {}

  static Usage usage(Route route, TokenCounts tokens) {
    return new Usage(tokens.input(), tokens.cacheRead(), tokens.output(), dollars(route, tokens));
  }

  private static @Nullable Double dollars(Route route, TokenCounts tokens) {
    if (route.has(Quirk.REPORTS_COST) || (!route.isVendorsOwn() && tokens.cost() != null)) {
      return tokens.cost();
    }
    JsonNode price = route.isVendorsOwn() ? MODELS.path(route.name()) : listPrice(route.model());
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
    return MODELS
        .propertyStream()
        .filter(entry -> ("/" + entry.getKey()).endsWith("/" + model))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElseGet(MissingNode::getInstance);
  }
}
