package dev.iagent.tool.web;

import dev.iagent.util.net.Network;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The settings of the web tools, as they are at one call.
 *
 * @param allowPrivateAddresses whether visit_webpage may reach this machine and its local network
 * @param searchProvider auto, tavily, brave or searxng
 * @param searchBaseUrl stands in for the provider's own address
 * @param wikipediaBaseUrl stands in for https://{language}.wikipedia.org
 * @param contact where Wikipedia can reach whoever runs the kernel
 * @param variables looks up TAVILY_API_KEY, BRAVE_API_KEY and SEARXNG_URL
 * @param clients sets up each request's proxy and certificates
 */
public record WebOptions(
    boolean network,
    boolean allowPrivateAddresses,
    String searchProvider,
    @Nullable String searchBaseUrl,
    @Nullable String wikipediaBaseUrl,
    @Nullable String contact,
    Function<String, Optional<String>> variables,
    Network clients) {

  Optional<String> variable(String name) {
    return variables.apply(name).map(String::strip).filter(value -> !value.isEmpty());
  }
}
