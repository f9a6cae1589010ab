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

  /** Throws if the model could not start for want of its program or file. It starts nothing. */
  public static void check(LocalName name, Session session) {
    session.localServers().check(name);
  }

  /** Starts a local model, and makes it the notebook's. If it fails to, the old choice stands. */
  public static void choose(String model, Session session, RunContext cell) {
    LocalName name = LocalName.of(model).orElseThrow();
    check(name, session);
    Settings settings = session.settings();
    keepOnly(AgentDefinition.MAIN.withModel(model), session); // A laptop may have no room for two.
    session.localServers().serve(name, contextTokens(settings), cell);
    if (settings.setInNotebook(Setting.BASE_URL)) {
      // Its key goes too, or the next provider to be chosen would be sent it.
      Stream.of(Setting.BASE_URL, Setting.API_KEY, Setting.PROTOCOL).forEach(settings::unset);
    }
    settings.set(Setting.MODEL, model);
  }

  /** Stops the servers of models that neither the notebook nor a named agent has any longer. */
  public static void stopUnchosen(Session session) {
    keepOnly(AgentDefinition.MAIN, session);
  }

  private static void keepOnly(AgentDefinition main, Session session) {
    Stream<AgentDefinition> named = session.agents().names().stream().map(session.agents()::named);
    session
        .localServers()
        .keepOnly(
            Stream.concat(Stream.of(main), named)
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
