package dev.iagent.providers;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.core.Usage;
import org.jspecify.annotations.Nullable;

/** Turns token counts into dollars, by prices.json. */
final class Prices {
  private static final JsonNode MODELS = DataFile.read("prices.json").path("models");
  private static final double TOKENS_PER_PRICE = 1e6;

  private Prices() {}

  static Usage usage(Route route, Tokens tokens) {
    return new Usage(tokens.input(), tokens.cacheRead(), tokens.output(), dollars(route, tokens));
  }

  private static @Nullable Double dollars(Route route, Tokens tokens) {
    if (route.has(Quirk.REPORTS_COST)) {
      return tokens.cost();
    }
    JsonNode price = MODELS.path(route.name());
    if (!route.isVendorsOwn() || price.isMissingNode() || tokens.input() == 0) {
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
}
