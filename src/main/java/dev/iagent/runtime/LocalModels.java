package dev.iagent.runtime;

import dev.iagent.core.Model;
import dev.iagent.core.RunContext;
import dev.iagent.local.LlamaServer;
import dev.iagent.local.LocalName;
import dev.iagent.providers.Endpoint;
import dev.iagent.providers.ModelOptions;
import dev.iagent.settings.Setting;
import dev.iagent.settings.Settings;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins the settings, a local model's server and the client that talks to it. */
public final class LocalModels {
  private static final int CONTEXT_TOKENS = 16_384;

  private LocalModels() {}

  /** The agent's model, if it is a local one. With base_url, "local" is that server's own name. */
  public static Optional<LocalName> of(AgentDefinition agent, Settings settings) {
    return Models.name(agent, settings)
        .flatMap(LocalName::of)
        .filter(name -> Models.options(agent, settings).baseUrl() == null);
  }

  /** Makes a local model the notebook's, and starts it. A slip in its name changes nothing. */
  public static void choose(String model, Session session, RunContext cell) {
    LocalName name = LocalName.of(model).orElseThrow();
    session.localServers().check(name);
    Settings settings = session.settings();
    if (settings.setInNotebook(Setting.BASE_URL)) {
      // Its key goes too, or the next provider to be chosen would be sent it.
      Stream.of(Setting.BASE_URL, Setting.API_KEY, Setting.PROTOCOL).forEach(settings::unset);
    }
    settings.set(Setting.MODEL, model);
    stopUnchosen(session); // First, as a laptop may have no room for both.
    session.localServers().serve(name, contextTokens(settings), cell);
  }

  /** Stops the servers of models that neither the notebook nor a named agent has any longer. */
  public static void stopUnchosen(Session session) {
    Stream<AgentDefinition> named = session.agents().names().stream().map(session.agents()::named);
    session
        .localServers()
        .keepOnly(
            Stream.concat(Stream.of(AgentDefinition.MAIN), named)
                .flatMap(agent -> Models.name(agent, session.settings()).stream())
                .flatMap(model -> LocalName.of(model).stream())
                .toList());
  }

  static Model connect(LocalName name, ModelOptions options, Session session, RunContext cell) {
    LlamaServer server =
        session.localServers().serve(name, contextTokens(session.settings()), cell);
    return server.watching(endpoint(name, server.baseUrl(), server.key(), options).connect());
  }

  static Endpoint unstarted(LocalName name, ModelOptions options) {
    return endpoint(name, "http://" + LlamaServer.LOOPBACK + "/v1", null, options);
  }

  static int contextTokens(Settings settings) {
    return settings.integer(Setting.CONTEXT_WINDOW).orElse(CONTEXT_TOKENS);
  }

  private static Endpoint endpoint(
      LocalName name, String baseUrl, @Nullable String key, ModelOptions tuning) {
    return Endpoint.resolve(
            new ModelOptions(
                name.shown(),
                baseUrl,
                key,
                "chat",
                tuning.temperature(),
                tuning.maxTokens(),
                tuning.thinking(),
                tuning.contextWindow(),
                variable -> Optional.empty()))
        .orElseThrow();
  }
}
