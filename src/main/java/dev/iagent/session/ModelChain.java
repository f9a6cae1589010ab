package dev.iagent.session;

import dev.iagent.agent.Budget;
import dev.iagent.agent.Event;
import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.RunContext;
import dev.iagent.conversation.CompactingModel;
import dev.iagent.conversation.ContextWindow;
import dev.iagent.conversation.Summaries;
import dev.iagent.model.CostLimit;
import dev.iagent.model.StopTexts;
import dev.iagent.model.http.Endpoint;
import dev.iagent.model.http.RetryingModel;
import dev.iagent.model.rails.GuardRails;
import dev.iagent.model.replay.Recordings;
import dev.iagent.model.replay.Replay;
import dev.iagent.model.replay.TaskIdentity;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.Decorators;
import dev.iagent.util.IagentException;
import dev.iagent.util.Lazy;
import dev.iagent.util.Stopwatch;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Puts a model inside its decorators, for a task or for one bare request. */
public record ModelChain(
    Models models,
    Recordings recordings,
    Ledger ledger,
    Settings settings,
    Workbench workbench,
    MissChoice onMiss) {

  /**
   * Who answers a run's first request.
   *
   * @param recording the file being played; null if the run is live from its start
   */
  record Source(String model, String host, @Nullable String recording) {}

  /**
   * The model of one run.
   *
   * @param context the one to run it in, where usage is counted and answers are recorded
   */
  record Chosen(
      Model model,
      Function<Request, Source> source,
      boolean mayReplay,
      RunContext context,
      @Nullable Task task) {
    /** The task, with the wording or the model that was chosen for it. */
    Task asRun(Task asked) {
      return task == null ? asked : task;
    }
  }

  /** What a model is wanted for. A bare request has no task. */
  private record Use(
      AgentDefinition agent, @Nullable Task task, ContextWindow window, Budget budget) {
    Use withModel(String model) {
      AgentDefinition other = agent.withModel(model);
      return new Use(other, task == null ? null : task.withAgent(other), window, budget);
    }
  }

  /** A request goes down this list, and its reply comes back up. */
  private List<UnaryOperator<Model>> decorators(Use use, Recordings.ForTask recorded) {
    return List.of(
        model -> costLimit(model, use.budget()),
        model -> recorded.recording(model),
        model -> recorded.replaying(model, use.window()),
        inLiveTask(use, (model, task) -> summaries(model, task, use.window())),
        inLiveTask(use, this::guardRails),
        StopTexts::new,
        RetryingModel::new);
  }

  /** Chooses a recording or a live model, or says why there is nothing to choose. */
  Chosen forTask(Task task, TaskIdentity identity, ContextWindow window, RunContext context) {
    return choose(new Use(task.agent(), task, window, context.budget()), identity, context);
  }

  /** The same for one request, which is sent just as it is. */
  Chosen forRequest(AgentDefinition agent, TaskIdentity identity, RunContext context) {
    var window = new ContextWindow(List.of(), new Summaries(), 0);
    return choose(new Use(agent, null, window, context.budget()), identity, context);
  }

  /** Sends one request of the kernel's own, with no trace. It is counted, recorded and replayed. */
  public Reply ask(
      AgentDefinition agent, TaskIdentity identity, Request request, RunContext caller) {
    RunContext context = caller.child("");
    try {
      Chosen chosen = forRequest(agent, identity, context);
      var stopwatch = new Stopwatch();
      Reply reply = chosen.model().reply(request, context::emit, context.cancellation());
      chosen.context().emit(new Event.Replied(reply, stopwatch.elapsed()));
      return reply;
    } finally {
      if (!context.run().isNested()) {
        recordings.recorder().ifPresent(recorder -> recorder.end(context, false));
      }
    }
  }

  Request asSent(Request request, AgentDefinition agent) {
    return models.hasRails() && models.isSmall(agent)
        ? GuardRails.asSentToSmallModel(request, workbench.workspace())
        : request;
  }

  private Chosen choose(Use use, TaskIdentity identity, RunContext context) {
    try {
      return choose(use, identity, /* reworded= */ false, context);
    } catch (Replay.Miss miss) {
      String choice = onMiss.of(miss, context);
      boolean reworded = choice.equals(MissChoice.RECORDED);
      return choose(reworded ? use : use.withModel(choice), identity, reworded, context);
    }
  }

  private Chosen choose(Use use, TaskIdentity identity, boolean reworded, RunContext context) {
    settings.requireGuards();
    // Lazy, so that a recording plays with no key, and starts no local server.
    var live = new Lazy<>(() -> models.connect(use.agent(), context));
    recordings.recorder().ifPresent(recorder -> workbench.tracker().ignore(recorder.path()));
    Recordings.ForTask recorded =
        recordings.open(
            models.digest(use.agent(), identity), reworded, () -> live.get().isPresent(), context);
    boolean mayReplay = recorded.recordedModel().isPresent();
    if (!mayReplay && live.get().isEmpty()) {
      throw Models.noModel();
    }
    if (use.task() != null && use.task().stepwise() && !recorded.canAsk()) {
      throw new IagentException(
          "--step asks before each call, and with allow_stdin off nobody can answer.",
          "Run the cell in JupyterLab, or leave --step out.");
    }
    Model model =
        Decorators.wrap(lazily(() -> live.get().orElseThrow().model()), decorators(use, recorded));
    Task task = use.task();
    return new Chosen(
        model,
        first ->
            recorded
                .recordedModel(first)
                .map(
                    name ->
                        new Source(name, "", recordings.replay().map(Replay::name).orElse(null)))
                .or(() -> live.get().map(to -> new Source(to.name(), to.host(), null)))
                .orElseThrow(),
        mayReplay,
        recorded.context().ownEventsWatchedBy(ledger.listener()),
        task == null ? null : recorded.wording().map(task::withPrompt).orElse(task));
  }

  private Model costLimit(Model model, Budget budget) {
    return settings
        .text(Setting.MAX_COST)
        .<Model>map(dollars -> new CostLimit(model, budget, Double.parseDouble(dollars)))
        .orElse(model);
  }

  private Model summaries(Model model, Task task, ContextWindow window) {
    return new CompactingModel(model, window, models.contextLimit(task.agent()));
  }

  private Model guardRails(Model model, Task task) {
    boolean answersInJson = task.schema() != null;
    if (models.hasRails() && models.isSmall(task.agent())) {
      Endpoint endpoint = models.endpoint(task.agent()).orElseThrow();
      if (!endpoint.protocol().equals("chat")) {
        throw new IagentException(
            "The protocol is " + endpoint.protocol() + ".", GuardRails.IF_NO_SCHEMA);
      }
      boolean hasNotes = !workbench.notes().categories(1).isEmpty();
      return GuardRails.forSmallModel(
          model, endpoint.name(), workbench.workspace(), answersInJson, hasNotes, task.maxSteps());
    }
    return models.hasRails() ? GuardRails.forAnyModel(model, answersInJson) : model;
  }

  /** A decorator that a bare request and a person go without. It is made when first reached. */
  private UnaryOperator<Model> inLiveTask(Use use, BiFunction<Model, Task, Model> decorator) {
    Task task = use.task();
    return model ->
        task == null || models.isHuman(use.agent())
            ? model
            : lazily(() -> decorator.apply(model, task));
  }

  private static Model lazily(Supplier<Model> maker) {
    var model = new Lazy<>(maker);
    return (request, events, cancellation) -> model.get().reply(request, events, cancellation);
  }
}
