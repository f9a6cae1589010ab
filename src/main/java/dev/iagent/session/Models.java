package dev.iagent.session;

import dev.iagent.agent.ContextOverflowException;
import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.TokenEstimate;
import dev.iagent.model.HumanModel;
import dev.iagent.model.http.Endpoint;
import dev.iagent.model.http.ModelClient;
import dev.iagent.model.http.ModelOptions;
import dev.iagent.model.local.LocalName;
import dev.iagent.model.local.LocalServer;
import dev.iagent.model.local.LocalServers;
import dev.iagent.model.local.ModelFiles;
import dev.iagent.model.local.ServerProgram;
import dev.iagent.model.replay.RequestDigest;
import dev.iagent.model.replay.TaskIdentity;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.net.Network;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the live model that the settings name, and runs its server if it is a local one. */
public final class Models implements AutoCloseable {
  private static final int LOCAL_CONTEXT_TOKENS = 16_384;

  /** A model, with the name to show for it, and its host unless that is a preset's own. */
  record Live(String name, String host, Model model) {}

  private record Found(List<?> asked, Optional<Endpoint> endpoint) {}

  private volatile @Nullable Found lastFound;
  private final Settings settings;
  private final NamedAgents agents;
  private final ModelClient client;
  private final ServerProgram serverProgram;
  private final LocalServers servers;
  private final Program.@Nullable OwnModel own;

  Models(
      Settings settings,
      Network network,
      NamedAgents agents,
      LocalServers.Pool pool,
      Supplier<Path> workspace,
      Program.@Nullable OwnModel own) {
    this.own = own;
    this.settings = settings;
    this.agents = agents;
    this.client = new ModelClient(network);
    var files = new ModelFiles(settings::variable, settings::file, network);
    this.serverProgram =
        new ServerProgram(
            settings.environment(),
            settings.secrets(),
            settings::usersHome,
            () -> List.of(settings.folder(), workspace.get()),
            files);
    this.servers = new LocalServers(pool, serverProgram, files);
  }

  /**
   * Where an agent's requests would go; empty if no model is configured. A local model's address
   * lacks its port, which is chosen as it starts.
   */
  public Optional<Endpoint> endpoint(AgentDefinition agent) {
    // Finding it anew for each call from code shows in a profile.
    List<?> asked = List.of(agent, settings.edition());
    Found last = lastFound;
    if (last == null || !last.asked().equals(asked)) {
      last = new Found(asked, findEndpoint(agent));
      lastFound = last;
    }
    return last.endpoint();
  }

  private Optional<Endpoint> findEndpoint(AgentDefinition agent) {
    if (own != null || isHuman(agent)) {
      return Optional.empty();
    }
    ModelOptions options = options(agent);
    return local(agent)
        .map(name -> Endpoint.local(name.shown(), LocalServer.ANY_URL, null, options))
        .or(() -> Endpoint.resolve(options));
  }

  /** Throws if the model lacks its key or its file. It sends and starts nothing. */
  public void check(AgentDefinition agent) {
    local(agent)
        .ifPresentOrElse(servers::check, () -> endpoint(agent).ifPresent(to -> to.connect(client)));
  }

  /**
   * How many tokens the model can read at once, or 0. A server may tell it with its first reply.
   */
  public IntSupplier contextLimit(AgentDefinition agent) {
    if (local(agent).isPresent()) {
      return this::localContextTokens;
    }
    IntSupplier set = () -> settings.integer(Setting.CONTEXT_WINDOW).orElse(0);
    try {
      return endpoint(agent).map(to -> to.contextWindow(client)).orElse(set);
    } catch (IagentException e) {
      return set; // A task reports what is wrong with the choice of model.
    }
  }

  public boolean isHuman(AgentDefinition agent) {
    return name(agent).filter(Reply.HUMAN::equalsIgnoreCase).isPresent();
  }

  /** The agent's model, if it is a local one. With base_url, "local" is that server's own name. */
  public Optional<LocalName> local(AgentDefinition agent) {
    return name(agent).flatMap(LocalName::of).filter(name -> options(agent).baseUrl() == null);
  }

  /** Starts a local model, and makes it the notebook's. If it fails to, the old choice stands. */
  public void chooseLocal(String model, RunContext cell) {
    LocalName name = LocalName.of(model).orElseThrow();
    servers.check(name);
    keepOnly(AgentDefinition.MAIN.withModel(model)); // A laptop may have no room for two.
    servers.serve(name, localContextTokens(), cell);
    if (settings.setInNotebook(Setting.BASE_URL)) {
      // Its key goes too, or the next provider to be chosen would be sent it.
      Stream.of(Setting.BASE_URL, Setting.API_KEY, Setting.HEADERS, Setting.PROTOCOL)
          .forEach(settings::unset);
    }
    settings.set(Setting.MODEL, model);
  }

  public ServerProgram serverProgram() {
    return serverProgram;
  }

  /** Has the notebook's local server read the start of a request, while the user reads. */
  public void warm(Request next, RunContext cell) {
    local(AgentDefinition.MAIN)
        .ifPresent(
            name -> {
              LocalServer server = servers.serve(name, localContextTokens(), cell);
              var oneToken = ModelOptions.plain(null, null, 1);
              server.warm(clientOf(server, name, oneToken), next);
            });
  }

  /** Stops the servers of models that neither the notebook nor a named agent has any longer. */
  public void stopUnchosen() {
    keepOnly(AgentDefinition.MAIN);
  }

  @Override
  public void close() {
    servers.close();
  }

  boolean hasRails() {
    return !settings.text(Setting.GUARD_RAILS).orElseThrow().equals("off");
  }

  boolean isSmall(AgentDefinition agent) {
    return local(agent).isPresent()
        || (settings.text(Setting.GUARD_RAILS).orElseThrow().equals("strict")
            && own == null
            && !isHuman(agent));
  }

  /** The model and settings that a recording tells requests apart by. Nothing is started. */
  RequestDigest digest(AgentDefinition agent, TaskIdentity task) {
    try {
      Optional<Endpoint> endpoint = endpoint(agent);
      String name =
          own != null ? own.name() : endpoint.map(Endpoint::name).or(() -> name(agent)).orElse("");
      // A local server has another port at each start.
      String host = endpoint.map(to -> to.unusualHost().replaceFirst(":\\d+$", "")).orElse("");
      ModelOptions tuning = options(agent);
      return new RequestDigest(
          task,
          name,
          Stream.of(
                  name,
                  host,
                  "temperature=" + tuning.temperature(),
                  "max_tokens=" + tuning.maxTokens(),
                  "thinking=" + tuning.thinking())
              .filter(part -> !part.isEmpty() && !part.endsWith("=null"))
              .collect(Collectors.joining(", ")));
    } catch (IagentException e) {
      return new RequestDigest(task, "", ""); // A recording plays whatever is wrong with the model.
    }
  }

  Optional<Live> connect(AgentDefinition agent, RunContext context) {
    if (own != null) {
      return Optional.of(new Live(own.name(), "", own.model()));
    }
    if (isHuman(agent)) {
      return Optional.of(new Live(Reply.HUMAN, "", new HumanModel(context.person())));
    }
    return local(agent)
        .map(name -> new Live(name.shown(), "", connectLocal(name, options(agent), context)))
        .or(
            () ->
                endpoint(agent)
                    .map(to -> new Live(to.name(), to.unusualHost(), to.connect(client))));
  }

  private Model connectLocal(LocalName name, ModelOptions options, RunContext context) {
    int limit = localContextTokens();
    LocalServer server = servers.serve(name, limit, context);
    Model model = server.watching(clientOf(server, name, options));
    return (request, events, cancellation) -> {
      if (server.cutsSilently() && TokenEstimate.of(request) > limit) {
        throw new ContextOverflowException(
            Text.of("The request is longer than the context_window of {#0} token(s).", limit));
      }
      Reply reply = model.reply(request, events, cancellation);
      return new Reply(
          reply.message(), reply.usage(), reply.cutShort(), name.shown(), reply.origin());
    };
  }

  private Model clientOf(LocalServer server, LocalName name, ModelOptions options) {
    return Endpoint.local(server.model(name), server.baseUrl(), server.key(), options)
        .connect(client);
  }

  private void keepOnly(AgentDefinition main) {
    servers.keepOnly(
        Stream.concat(Stream.of(main), agents.names().stream().map(agents::named))
            .flatMap(agent -> name(agent).flatMap(LocalName::of).stream())
            .toList());
  }

  private int localContextTokens() {
    return settings.integer(Setting.CONTEXT_WINDOW).orElse(LOCAL_CONTEXT_TOKENS);
  }

  private Optional<String> name(AgentDefinition agent) {
    return own != null
        ? Optional.empty()
        : Optional.ofNullable(agent.model()).or(() -> settings.text(Setting.MODEL));
  }

  private ModelOptions options(AgentDefinition agent) {
    String chosen = agent.model();
    return (chosen == null ? settings.modelOptions() : settings.modelOptions(chosen))
        .within(agent.limits());
  }

  static IagentException noModel() {
    return new IagentException(
        "No model is set, and no recording is playing.",
        """
        Get one in any of these ways:
          a hosted model    %model deepseek (or openai, anthropic, …), which asks for the key
          a key in a file   DEEPSEEK_API_KEY=… (or OPENAI_API_KEY, …) in .env, beside the notebook
          on this computer  %model local downloads a small one (2.5 GB), and needs no key
          your own server   %config base_url=http://localhost:11434/v1 model=NAME
          yourself          %model human shows you the request, and you type the reply
          with no key       %replay FILE plays a recording, as the lessons do\
        """);
  }
}
