package dev.iagent.runtime;

import dev.iagent.core.IagentException;
import dev.iagent.core.Model;
import dev.iagent.core.NamedModel;
import dev.iagent.core.Person;
import dev.iagent.core.Reply;
import dev.iagent.learner.HumanModel;
import dev.iagent.providers.Endpoint;
import dev.iagent.settings.Setting;
import dev.iagent.settings.Settings;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Finds the live model that the settings name. */
public final class Models {
  private Models() {}

  /** Where an agent's requests would go; empty if no hosted model is configured. */
  public static Optional<Endpoint> endpoint(AgentDefinition agent, Settings settings) {
    String own = agent.model();
    if (isHuman(agent, settings)) {
      return Optional.empty();
    }
    return Endpoint.resolve(own == null ? settings.modelOptions() : settings.modelOptions(own));
  }

  public static boolean isHuman(AgentDefinition agent, Settings settings) {
    return Optional.ofNullable(agent.model())
        .or(() -> settings.text(Setting.MODEL))
        .filter(Reply.HUMAN::equalsIgnoreCase)
        .isPresent();
  }

  static Optional<NamedModel> connect(
      AgentDefinition agent, Settings settings, UnaryOperator<Model> aroundHosted, Person person) {
    if (isHuman(agent, settings)) {
      return Optional.of(new NamedModel(Reply.HUMAN, new HumanModel(person)));
    }
    return endpoint(agent, settings)
        .map(to -> new NamedModel(to.name(), aroundHosted.apply(to.connect())));
  }

  static IagentException noModel() {
    return new IagentException(
        "No model is set, and no recording is playing.",
        """
        Get one in any of these ways:
          a hosted model    %model deepseek (or openai, anthropic, …), which asks for the key
          a key in a file   DEEPSEEK_API_KEY=… (or OPENAI_API_KEY, …) in .env, beside the notebook
          your own server   %config base_url=http://localhost:11434/v1 model=NAME
          yourself          %model human shows you the request, and you type the reply
          with no key       %replay FILE plays a recording, as the tutorials do\
        """);
  }
}
