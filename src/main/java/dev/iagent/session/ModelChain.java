package dev.iagent.session;

import dev.iagent.agent.Budget;
import dev.iagent.agent.Event;
import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Span;
import dev.iagent.model.CostLimit;
import dev.iagent.model.StopTexts;
import dev.iagent.model.api.BareRequest;
import dev.iagent.model.api.ClientFit;
import dev.iagent.model.http.RetryingModel;
import dev.iagent.model.replay.Recordings;
import dev.iagent.model.replay.Replay;
import dev.iagent.model.replay.TaskIdentity;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.Decorators;
import dev.iagent.util.IagentException;
import dev.iagent.util.Lazy;
import dev.iagent.util.Text;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The one way to a model, for a task or for a bare request. It needs no cell or workspace. */
public record ModelChain(
    Models models, Recordings recordings, Ledger ledger, Settings settings, MissChoice onMiss) {

  /** A request goes down this list, and its reply comes back up. */
  private List<UnaryOperator<Model>> decorators(
      Recordings.ForTask recorded, UnaryOperator<Model> help, Consumer<Event.Summarised> adopt) {
    return List.of(
        model -> costLimit(model, recorded.caller().budget()),
        model -> recorded.recording(model),
        model -> recorded.replaying(model, adopt),
        model -> lazily(() -> help.apply(model)),
        StopTexts::new,
        ClientFit::new,
        RetryingModel::new);
  }

  /** Sends one request just as it is, as a run of its own. */
  public Reply ask(
      AgentDefinition agent,
      TaskIdentity identity,
      Request request,
      Text title,
      RunContext caller) {
    return caller.inSpan(
        new Event.RunStarted(Event.Purpose.REQUEST, title),
        run -> askIn(run, agent, identity, request),
        reply -> new Event.RunEnded(reply.message().text()));
  }

  /** The same for a program outside any notebook, which has no cell or workspace. */
  Reply askForProgram(BareRequest asked, String askedFor, Text title, RunContext caller) {
    TaskIdentity identity =
        TaskIdentity.ofRequest(
            asked.unnamed(), asked.settings(), askedFor, null, settings.folder());
    return ask(
        AgentDefinition.MAIN.within(asked.limits()), identity, asked.request(), title, caller);
  }

  private Reply askIn(
      RunContext run, AgentDefinition agent, TaskIdentity identity, Request request) {
    try {
      Line line = open(agent, identity, run);
      Model model = line.model(live -> live, summary -> {});
      run.emit(new Event.Header("", line.source(request), null));
      return model.step(1, 1, request, line.context);
    } finally {
      close(run, /* isFinishedTask= */ false);
    }
  }

  /** Finds a recording or a live model for a run, or says why there is neither. */
  Line open(AgentDefinition agent, TaskIdentity identity, RunContext run) {
    try {
      return new Line(agent, identity, /* reworded= */ false, run);
    } catch (Replay.Miss miss) {
      String choice = onMiss.of(miss, run);
      boolean reworded = choice.equals(MissChoice.RECORDED);
      return new Line(reworded ? agent : agent.withModel(choice), identity, reworded, run);
    }
  }

  /** Ends a run's recording, unless it is a part of another run's. */
  void close(RunContext run, boolean isFinishedTask) {
    if (!run.span().isNested()) {
      recordings.recorder().ifPresent(recorder -> recorder.end(run, isFinishedTask));
    }
  }

  /** One run's connection to its recording and its live model. */
  final class Line {
    final Recordings.ForTask recorded;

    /** The context for its requests, which counts usage and records answers. */
    final RunContext context;

    private final AgentDefinition agent;
    private final Supplier<Optional<Models.Live>> live;

    private Line(AgentDefinition agent, TaskIdentity identity, boolean reworded, RunContext run) {
      settings.requireGuards();
      this.agent = agent;
      // Lazy, so that a recording plays with no key, and starts no local server.
      live = triedOnce(() -> models.connect(agent, run));
      recorded =
          recordings.open(
              () -> models.digest(agent, identity), reworded, () -> live.get().isPresent(), run);
      if (recorded.recordedModel().isEmpty() && live.get().isEmpty()) {
        throw Models.noModel();
      }
      context =
          recorded
              .context()
              .ownEventsWatchedBy(ledger.listener())
              .ownEventsWatchedBy(ModelChain.this::log);
    }

    /**
     * The task with the wording or the model that the user has chosen, if the recording lacked it.
     */
    Task asChosen(Task task) {
      return recorded.wording().map(task::withPrompt).orElse(task).withAgent(agent);
    }

    /** {@code help} wraps the live model only, and {@code adopt} takes a recorded summary. */
    Model model(UnaryOperator<Model> help, Consumer<Event.Summarised> adopt) {
      return Decorators.wrap(
          lazily(() -> live.get().orElseThrow().model()), decorators(recorded, help, adopt));
    }

    Event.Source source(Request first) {
      String file = recordings.replay().map(Replay::name).orElse(null);
      return recorded
          .recordedModel(first)
          .map(name -> new Event.Source(name, "", file))
          .or(() -> live.get().map(to -> new Event.Source(to.name(), to.host(), null)))
          .orElseThrow();
    }
  }

  /** Logs timings, as far as the setting log_level asks. It logs no task, reply or result. */
  private void log(Span.Entry entry) {
    if (entry.event() instanceof Event.Replied replied) {
      log(
          Set.of("info", "debug"),
          () -> "Replied in " + entry.span().took().toMillis() + " ms: " + replied.reply().usage());
    } else if (entry.event() instanceof Event.Ended
        && entry.span().input() instanceof Event.CallStarted start) {
      log(
          Set.of("debug"),
          () -> "Ran " + start.call().name() + " in " + entry.span().took().toMillis() + " ms");
    }
  }

  private void log(Set<String> levels, Supplier<String> line) {
    if (levels.contains(settings.text(Setting.LOG_LEVEL).orElseThrow())) {
      System.getLogger("dev.iagent").log(System.Logger.Level.INFO, line);
    }
  }

  private Model costLimit(Model model, Budget budget) {
    return settings
        .text(Setting.MAX_COST)
        .<Model>map(dollars -> new CostLimit(model, budget, Double.parseDouble(dollars)))
        .orElse(model);
  }

  /** Lazy, and a failure stands too, so that no question is asked twice. */
  private static <T> Supplier<T> triedOnce(Supplier<T> maker) {
    var outcome =
        new Lazy<Supplier<T>>(
            () -> {
              try {
                T made = maker.get();
                return () -> made;
              } catch (IagentException e) {
                return () -> {
                  throw e;
                };
              }
            });
    return () -> outcome.get().get();
  }

  private static Model lazily(Supplier<Model> maker) {
    var model = new Lazy<>(maker);
    return (request, events, cancellation) -> model.get().reply(request, events, cancellation);
  }
}
