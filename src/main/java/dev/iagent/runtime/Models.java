package dev.iagent.runtime;

import dev.iagent.core.IagentException;
import dev.iagent.core.Model;
import dev.iagent.core.NamedModel;
import dev.iagent.core.Reply;
import dev.iagent.core.RunContext;
import dev.iagent.learner.HumanModel;
import dev.iagent.local.LocalName;
import dev.iagent.providers.Endpoint;
import dev.iagent.providers.ModelOptions;
import dev.iagent.settings.Setting;
import dev.iagent.settings.Settings;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Finds the live model that the settings name. */
public final class Models {
  private Models() {}

  /**
   * Where an agent's requests would go; empty if no model is configured. A local model's address
   * lacks its port, which is chosen as it starts.
   */
  public static Optional<Endpoint> endpoint(AgentDefinition agent, Settings settings) {
    if (isHuman(agent, settings)) {
      return Optional.empty();
    }
    ModelOptions options = options(agent, settings);
    return LocalModels.of(agent, settings)
        .map(name -> LocalModels.unstarted(name, options))
        .or(() -> Endpoint.resolve(options));
  }

  /** How many tokens the agent's model can read at once, if that is known. */
  public static OptionalInt contextWindow(AgentDefinition agent, Session session) {
    return IntStream.of(contextLimit(agent, session).getAsInt()).filter(n -> n > 0).findFirst();
  }

  /** The same, or 0, for a run to ask at each step: a server may tell it with its first reply. */
  static IntSupplier contextLimit(AgentDefinition agent, Session session) {
    Settings settings = session.settings();
    if (LocalModels.of(agent, settings).isPresent()) {
      return () -> LocalModels.contextTokens(settings);
    }
    IntSupplier set = () -> settings.integer(Setting.CONTEXT_WINDOW).orElse(0);
    try {
      return endpoint(agent, settings)
          .map(to -> to.contextWindow(session.modelClient()))
          .orElse(set);
    } catch (IagentException e) {
      return set; // A task reports what is wrong with the choice of model.
    }
  }

  public static boolean isHuman(AgentDefinition agent, Settings settings) {
    return name(agent, settings).filter(Reply.HUMAN::equalsIgnoreCase).isPresent();
  }

  static Optional<String> name(AgentDefinition agent, Settings settings) {
    return Optional.ofNullable(agent.model()).or(() -> settings.text(Setting.MODEL));
  }

  static ModelOptions options(AgentDefinition agent, Settings settings) {
    String own = agent.model();
    return own == null ? settings.modelOptions() : settings.modelOptions(own);
  }

  static Optional<NamedModel> connect(
      AgentDefinition agent, Session session, UnaryOperator<Model> aroundHosted, RunContext cell) {
    Settings settings = session.settings();
    if (isHuman(agent, settings)) {
      return Optional.of(new NamedModel(Reply.HUMAN, new HumanModel(cell.person())));
    }
    Optional<LocalName> local = LocalModels.of(agent, settings);
    if (local.isPresent()) {
      Model model = LocalModels.connect(local.get(), options(agent, settings), session, cell);
      return Optional.of(new NamedModel(local.get().shown(), aroundHosted.apply(model)));
    }
    return endpoint(agent, settings)
        .map(
            to -> new NamedModel(to.name(), aroundHosted.apply(to.connect(session.modelClient()))));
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
