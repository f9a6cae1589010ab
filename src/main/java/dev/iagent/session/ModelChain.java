package dev.iagent.session;

import dev.iagent.agent.Budget;
import dev.iagent.agent.Event;
import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.RunContext;
import dev.iagent.model.CostLimit;
import dev.iagent.model.StopTexts;
import dev.iagent.model.http.RetryingModel;
import dev.iagent.model.replay.Recordings;
import dev.iagent.model.replay.Replay;
import dev.iagent.model.replay.TaskIdentity;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.Decorators;
import dev.iagent.util.Lazy;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The one way to a model, for a task or for a bare request. It needs no cell or workspace. */
public record ModelChain(
    Models models, Recordings recordings, Ledger ledger, Settings settings, MissChoice onMiss) {

  /**
   * Who answers a run's first request.
   *
   * @param recording the file being played; null if the run is live from its start
   */
  public record Source(String model, String host, @Nullable String recording) {}

  /**
   * What a model is wanted for.
   *
   * @param help what a task's live model gets, such as summaries; a bare request gets none
   */
  record Use(
      AgentDefinition agent,
      TaskIdentity identity,
      Consumer<Event.Summarised> adopt,
      BiFunction<Model, AgentDefinition, Model> help) {}

  /**
   * The model of one run.
   *
   * @param agent with the model that the user has chosen in place of a recording, if they have
   * @param context the one to run it in, where usage is counted and answers are recorded
   */
  record Chosen(
      Model model,
      AgentDefinition agent,
      Recordings.ForTask recorded,
      Function<Request, Source> source,
      RunContext context) {}

  /** A request goes down this list, and its reply comes back up. */
  private List<UnaryOperator<Model>> decorators(Use use, Recordings.ForTask recorded) {
    return List.of(
        model -> costLimit(model, recorded.caller().budget()),
        model -> recorded.recording(model),
        model -> recorded.replaying(model, use.adopt()),
        model -> lazily(() -> use.help().apply(model, use.agent())),
        StopTexts::new,
        RetryingModel::new);
  }

  /** Sends one request just as it is, as the run of {@code context}, and says first who answers. */
  public Reply ask(
      AgentDefinition agent,
      TaskIdentity identity,
      Request request,
      RunContext context,
      Consumer<Source> onStart) {

    try {
      Chosen chosen =
          choose(new Use(agent, identity, summary -> {}, (model, any) -> model), context);
      onStart.accept(chosen.source().apply(request));
      return chosen.model().step(1, 1, request, chosen.context());
    } finally {
      if (!context.run().isNested()) {
        recordings.recorder().ifPresent(recorder -> recorder.end(context, false));
      }
    }
  }

  /** Chooses a recording or a live model, or says why there is nothing to choose. */
  Chosen choose(Use use, RunContext context) {
    try {
      return choose(use, /* reworded= */ false, context);
    } catch (Replay.Miss miss) {
      String choice = onMiss.of(miss, context);
      boolean reworded = choice.equals(MissChoice.RECORDED);
      AgentDefinition agent = reworded ? use.agent() : use.agent().withModel(choice);
      return choose(new Use(agent, use.identity(), use.adopt(), use.help()), reworded, context);
    }
  }

  private Chosen choose(Use use, boolean reworded, RunContext context) {
    settings.requireGuards();
    // Lazy, so that a recording plays with no key, and starts no local server.
    var live = new Lazy<>(() -> models.connect(use.agent(), context));
    Recordings.ForTask recorded =
        recordings.open(
            () -> models.digest(use.agent(), use.identity()),
            reworded,
            () -> live.get().isPresent(),
            context);
    if (recorded.recordedModel().isEmpty() && live.get().isEmpty()) {
      throw Models.noModel();
    }
    return new Chosen(
        Decorators.wrap(lazily(() -> live.get().orElseThrow().model()), decorators(use, recorded)),
        use.agent(),
        recorded,
        first ->
            recorded
                .recordedModel(first)
                .map(
                    name ->
                        new Source(name, "", recordings.replay().map(Replay::name).orElse(null)))
                .or(() -> live.get().map(to -> new Source(to.name(), to.host(), null)))
                .orElseThrow(),
        recorded.context().ownEventsWatchedBy(ledger.listener()));
  }

  private Model costLimit(Model model, Budget budget) {
    return settings
        .text(Setting.MAX_COST)
        .<Model>map(dollars -> new CostLimit(model, budget, Double.parseDouble(dollars)))
        .orElse(model);
  }

  private static Model lazily(Supplier<Model> maker) {
    var model = new Lazy<>(maker);
    return (request, events, cancellation) -> model.get().reply(request, events, cancellation);
  }
}
