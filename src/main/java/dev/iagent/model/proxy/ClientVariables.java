package dev.iagent.model.proxy;

import dev.iagent.util.Credentials;
import dev.iagent.util.Lazy;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The environment variables that lead other people's clients to a {@link GatewayServer}. */
public final class ClientVariables {
  private static final String THIS_COMPUTER = "localhost,127.0.0.1,::1";

  private final GatewayServer server;
  private final BooleanSupplier replaysKeys;
  private final Lazy<String> authorities;

  /** {@code replaysKeys}: a stand-in may turn telemetry on, which the proxy must then stop. */
  public ClientVariables(GatewayServer server, BooleanSupplier replaysKeys) {
    this.replaysKeys = replaysKeys;
    this.server = server;
    this.authorities = new Lazy<>(server::authorities);
  }

  /**
   * Those that replace the client's own. There are none if the server has nothing to do.
   *
   * @param listener a host and a port
   * @param file puts a text where the client can read it, and gives its path there
   */
  public Map<String, String> leadingTo(String listener, UnaryOperator<String> file) {
    Map<String, String> variables = new HashMap<>();
    boolean keepsPages = server.outside.web().isInUse();
    if (server.isOn.getAsBoolean()) {
      String address = server.address(listener);
      set(variables, address + "/v1", "OPENAI_BASE_URL OPENAI_API_BASE LLM_BASE_URL");
      set(variables, address, "ANTHROPIC_BASE_URL ANTHROPIC_API_BASE GOOGLE_GEMINI_BASE_URL");
      set(variables, Credentials.STAND_IN, "OPENAI_API_KEY ANTHROPIC_API_KEY");
    } else if (!keepsPages && !replaysKeys.getAsBoolean()) {
      return variables;
    }
    String proxy = "http://iagent:" + server.token + "@" + listener;
    set(variables, proxy, "HTTP_PROXY HTTPS_PROXY http_proxy https_proxy");
    // The user's own exceptions are made by the server.
    set(variables, keepsPages ? "" : THIS_COMPUTER, "NO_PROXY no_proxy");
    set(
        variables,
        file.apply(authorities.get()),
        "SSL_CERT_FILE REQUESTS_CA_BUNDLE CURL_CA_BUNDLE GIT_SSL_CAINFO NODE_EXTRA_CA_CERTS");
    // LiteLLM and Node follow no proxy unless they are told to.
    set(variables, "True", "AIOHTTP_TRUST_ENV");
    set(variables, "1", "NODE_USE_ENV_PROXY");
    return variables;
  }

  /**
   * Stand-ins for the providers' keys and for a recording's, apart from those that a client has.
   */
  public Map<String, String> standIns(Collection<String> ofRecording, Set<String> has) {
    Map<String, String> variables = new HashMap<>();
    List<String> ofProviders = server.isOn.getAsBoolean() ? Services.keyVariables() : List.of();
    Stream.concat(ofProviders.stream(), ofRecording.stream())
        .filter(name -> !has.contains(name))
        .forEach(name -> variables.put(name, Credentials.STAND_IN));
    variables.replace("HF_TOKEN", "hf_" + Credentials.STAND_IN); // Its client wants the prefix.
    return variables;
  }

  private static void set(Map<String, String> variables, String value, String names) {
    Stream.of(names.split(" ")).forEach(name -> variables.put(name, value));
  }
}
