package dev.iagent.model.api;

import dev.iagent.agent.Request;
import dev.iagent.util.Json;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What goes with a request from a provider's client, which was written for another model than the
 * one that answers. It travels among the request's options, and no server is sent it.
 *
 * @param maxTokens may lower the notebook's limit, and never raises it
 * @param speaksMessages if so, a last message of the assistant's is the start of the reply, and the
 *     client must be told which stop text ended a reply
 */
public record ClientNeeds(@Nullable Integer maxTokens, boolean speaksMessages) {
  public static final String OPTION = "client";

  /** Empty for a request that no client has sent. */
  public static Optional<ClientNeeds> of(Request request) {
    return Optional.ofNullable(request.options().get(OPTION))
        .map(
            needs ->
                new ClientNeeds(
                    needs.hasNonNull("max_tokens") ? needs.path("max_tokens").asInt() : null,
                    needs.path("messages").asBoolean()));
  }

  public Request addTo(Request request) {
    var options = new TreeMap<>(request.options());
    options.put(OPTION, Json.object().put("max_tokens", maxTokens).put("messages", speaksMessages));
    return request.withOptions(options);
  }
}
