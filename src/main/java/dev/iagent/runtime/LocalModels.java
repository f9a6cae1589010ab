package dev.iagent.runtime;

import dev.iagent.core.ContextOverflowException;
import dev.iagent.core.Model;
import dev.iagent.core.Reply;
import dev.iagent.core.Request;
import dev.iagent.core.RunContext;
import dev.iagent.core.Texts;
import dev.iagent.local.LocalName;
import dev.iagent.local.LocalServer;
import dev.iagent.memory.TokenEstimate;
import dev.iagent.providers.Endpoint;
import dev.iagent.providers.ModelOptions;
import dev.iagent.settings.Setting;
import dev.iagent.settings.Settings;
import java.util.Optional;
import java.util.stream.Stream;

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
      Stream.of(Setting.BASE_URL, Setting.API_KEY, Setting.HEADERS, Setting.PROTOCOL)
          .forEach(settings::unset);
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

  /** Has the server read the start of the next request, while the user reads the notebook. */
  public static void warm(Runs runs, RunContext cell) {
    Session session = runs.session();
    AgentDefinition agent = AgentDefinition.MAIN;
    LocalName name = of(agent, session.settings()).orElse(null);
    if (name != null) {
      LocalServer server =
          session.localServers().serve(name, contextTokens(session.settings()), cell);
      var oneToken =
          new ModelOptions(null, null, null, null, null, 1, null, null, any -> Optional.empty());
      Request next = new NextRequest(runs, Briefing.asItStands(agent, session)).request();
      server.warm(client(server, name, oneToken, session), next);
    }
  }

  static Model connect(LocalName name, ModelOptions options, Session session, RunContext cell) {
    int limit = contextTokens(session.settings());
    LocalServer server = session.localServers().serve(name, limit, cell);
    Model model = server.watching(client(server, name, options, session));
    return (request, events, cancellation) -> {
      if (server.cutsSilently() && TokenEstimate.of(request) > limit) {
        throw new ContextOverflowException(
            "The request is longer than the context_window of "
                + Texts.count(limit, "token")
                + ".");
      }
      Reply reply = model.reply(request, events, cancellation);
      return new Reply(
          reply.message(), reply.usage(), reply.cutShort(), name.shown(), reply.origin());
    };
  }

  static Endpoint unstarted(LocalName name, ModelOptions options) {
    return Endpoint.local(name.shown(), LocalServer.ANY_URL, null, options);
  }

  static int contextTokens(Settings settings) {
    return settings.integer(Setting.CONTEXT_WINDOW).orElse(CONTEXT_TOKENS);
  }

  private static Model client(
      LocalServer server, LocalName name, ModelOptions options, Session session) {
    return Endpoint.local(server.model(name), server.baseUrl(), server.key().orElse(null), options)
        .connect(session.modelClient());
  }
}
