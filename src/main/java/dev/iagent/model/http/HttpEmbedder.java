package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Request;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Usage;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.net.Network;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import okhttp3.Response;
import okio.Buffer;

/** A model behind a provider's {@code /embeddings}. */
public final class HttpEmbedder {
  private static final long MAX_BYTES = 20_000_000;

  /** A vector for each text, and what they took. */
  public record Embedded(List<float[]> vectors, Usage usage) {}

  private final Route route;
  private final Http http;
  private final Failures failures;

  HttpEmbedder(Route route, Network network) {
    this.route = route;
    this.http = new Http(network);
    this.failures = new Failures(route, new Request("", List.of(), List.of()), network);
  }

  public Embedded embed(List<String> texts, RunContext context) {
    return RetryingModel.retrying(
        () -> post(texts, context.cancellation()),
        () -> false,
        context::emit,
        context.cancellation());
  }

  private Embedded post(List<String> texts, Cancellation cancellation) {
    ObjectNode body = Json.object().put("model", route.model()).put("encoding_format", "float");
    texts.forEach(body.putArray("input")::add);
    String url = route.url().endpoint(Protocol.CHAT).replace(Protocol.CHAT.path(), "/embeddings");
    Buffer json = new Buffer().writeUtf8(body.toString());
    try {
      return http.send(
          url, route.headers(), json, cancellation, reply -> read(reply, texts.size()));
    } catch (IOException e) {
      cancellation.throwIfCancelled();
      throw failures.of(e);
    }
  }

  private Embedded read(Response response, int wanted) throws IOException {
    String body = response.peekBody(MAX_BYTES).string();
    if (!response.isSuccessful()) {
      throw failures.of(ApiError.of(response.code(), body), response.headers(), body);
    }
    JsonNode answer = Json.parseOrMissing(body);
    List<float[]> vectors =
        answer
            .path("data")
            .valueStream()
            .sorted(Comparator.comparingInt(each -> each.path("index").asInt()))
            .map(each -> numbers(each.path("embedding")))
            .toList();
    if (vectors.size() != wanted || vectors.stream().anyMatch(vector -> vector.length == 0)) {
      throw new IagentException(
          "{0} did not give a vector for each text.",
          "Check that embedding_model names a model that embeds.", route.name());
    }
    JsonNode usage = answer.path("usage");
    long tokens = usage.path("prompt_tokens").asLong();
    return new Embedded(vectors, new Usage(tokens, 0, 0, Prices.TokenCounts.costIn(usage)));
  }

  private static float[] numbers(JsonNode list) {
    var vector = new float[list.size()];
    for (int i = 0; i < vector.length; i++) {
      vector[i] = list.path(i).floatValue();
    }
    return vector;
  }
}
