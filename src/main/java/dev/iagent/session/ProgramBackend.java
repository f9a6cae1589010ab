package dev.iagent.session;

import dev.iagent.agent.Embedder;
import dev.iagent.agent.Event;
import dev.iagent.agent.Reply;
import dev.iagent.agent.RunContext;
import dev.iagent.model.api.BareRequest;
import dev.iagent.model.api.Gateway;
import dev.iagent.model.replay.TaskIdentity;
import dev.iagent.session.settings.Setting;
import dev.iagent.util.IagentException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Answers the gateway for a program that runs outside any notebook. */
public final class ProgramBackend implements Gateway.Backend {
  private final ModelChain models;
  private final Embedder embedder;
  private final RunContext context;
  private final Consumer<IagentException> onFailure;

  /**
   * {@code onFailure} hears of each request that gets no reply, though the program may not care.
   */
  public ProgramBackend(
      ModelChain models,
      Embedder embedder,
      RunContext context,
      Consumer<IagentException> onFailure) {
    this.models = models;
    this.embedder = embedder;
    this.context = context;
    this.onFailure = onFailure;
  }

  @Override
  public Reply reply(BareRequest asked, String askedFor, Consumer<Event> events) {
    TaskIdentity identity =
        TaskIdentity.ofRequest(
            asked.request(), asked.settings(), askedFor, null, models.settings().folder());
    RunContext run = context.child("gateway").watchedBy(stamped -> events.accept(stamped.event()));
    return reporting(
        () ->
            models.ask(
                AgentDefinition.MAIN.within(asked.limits()),
                identity,
                asked.request(),
                run,
                any -> {}));
  }

  @Override
  public List<float[]> embed(List<String> texts) {
    return reporting(() -> embedder.embed(texts, context));
  }

  @Override
  public String modelName() {
    return models.settings().text(Setting.MODEL).orElse("iagent");
  }

  private <T> T reporting(Supplier<T> work) {
    try {
      return work.get();
    } catch (IagentException e) {
      onFailure.accept(e);
      throw e;
    }
  }
}
