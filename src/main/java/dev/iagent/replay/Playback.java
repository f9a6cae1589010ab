package dev.iagent.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.core.Cancellation;
import dev.iagent.core.Event;
import dev.iagent.core.IagentException;
import dev.iagent.core.Message;
import dev.iagent.core.Model;
import dev.iagent.core.NamedModel;
import dev.iagent.core.Person;
import dev.iagent.core.Reply;
import dev.iagent.core.Request;
import dev.iagent.core.RunContext;
import dev.iagent.core.Texts;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The model of one replayed task: the recorded replies, then the live model if they run out. */
public final class Playback implements Model {
  private final List<RecordedTurn.Step> steps;
  private final Reply.Origin origin;
  private final Portable portable;
  private final Supplier<Optional<NamedModel>> live;
  private final Supplier<IagentException> miss;
  private final CallPlaces places = new CallPlaces();
  private final int pastMessages;
  private int played;
  private volatile RecordedTurn.Step current = RecordedTurn.Step.none();

  Playback(
      List<RecordedTurn.Step> steps,
      Reply.Origin origin,
      Cue cue,
      Supplier<Optional<NamedModel>> live,
      Supplier<IagentException> miss) {
    this.steps = steps;
    this.origin = origin;
    this.portable = new Portable(cue.workspace());
    this.pastMessages = cue.past().size();
    this.live = live;
    this.miss = miss;
  }

  /** Whether the first reply, at least, is a recorded one. */
  public boolean isRecorded() {
    return !steps.isEmpty();
  }

  /**
   * This model, under the name of whatever gives its first reply.
   *
   * @throws IagentException if nothing can
   */
  public NamedModel named() {
    return new NamedModel(isRecorded() ? steps.get(0).model() : liveModel().name(), this);
  }

  @Override
  public Reply reply(Request request, Consumer<Event> events, Cancellation cancellation) {
    cancellation.throwIfCancelled();
    if (played == steps.size()) {
      current = RecordedTurn.Step.none();
      Model model = liveModel().model();
      return model.reply(request, events, cancellation).from(Reply.Origin.LIVE_AFTER_MISS);
    }
    current = steps.get(played++);
    for (JsonNode summary : current.reply().path("summaries")) {
      events.accept(new Event.Summarised(summary.path("covers").asInt(), read(summary)));
    }
    for (JsonNode rail : current.reply().path("guard_rails")) {
      events.accept(new Event.Intervened(portable.local(rail.asText())));
    }
    Reply reply = read(current.reply());
    Message.Assistant message = reply.message();
    if (!message.thinking().isEmpty()) {
      events.accept(new Event.ThinkingDelta(message.thinking()));
    }
    if (!message.text().isEmpty()) {
      events.accept(new Event.TextDelta(message.text()));
    }
    return reply;
  }

  public boolean hasAnswers() {
    return steps.stream().anyMatch(step -> !step.answers().isEmpty());
  }

  private Reply read(JsonNode reply) {
    // Ids must be unique in a conversation, and this sum is greater at every step of one.
    return new Reply(
        portable.message(reply, "replay_" + (pastMessages + played) + "_"),
        UsageJson.read(reply.path("usage")),
        reply.path("cut_short").asBoolean(),
        reply.path("model").asText(Reply.SCRIPTED),
        origin);
  }

  /**
   * The context to run the task in. It gives notice when a tool's result is not the one that the
   * model saw, and has the recorded answers stand in where nobody can be asked.
   */
  public RunContext within(RunContext cell) {
    Person person = cell.person().isPresent() ? cell.person() : new StandIn(cell);
    return cell.with(person).watchedBy(places).watchedBy(event -> compareResult(event, cell));
  }

  private void compareResult(Event event, RunContext cell) {
    if (event instanceof Event.CallFinished finished) {
      String recorded = current.results().get(places.of(finished.call()));
      if (recorded != null && !recorded.equals(portable.result(finished.result()))) {
        cell.notice(
            "The result of %s differs from the recording, where the model saw: %s"
                .formatted(
                    finished.call().name(), Texts.cutEnd(portable.local(recorded).strip(), 160)));
      }
    }
  }

  private NamedModel liveModel() {
    return live.get().orElseThrow(miss);
  }

  /** Gives an answer only for the very call that it was given for, so no "yes" can stray. */
  private final class StandIn implements Person {
    private final RunContext cell;
    private final Set<RecordedTurn.Answer> given =
        Collections.newSetFromMap(new IdentityHashMap<>());

    StandIn(RunContext cell) {
      this.cell = cell;
    }

    @Override
    public boolean isPresent() {
      return next().isPresent();
    }

    @Override
    public String ask(String prompt, Echo echo) {
      Optional<RecordedTurn.Answer> answer = next();
      if (answer.isEmpty()) {
        return cell.person().ask(prompt, echo);
      }
      given.add(answer.get());
      String text = portable.local(answer.get().text());
      cell.notice(prompt + "`" + (text.isEmpty() ? "⏎" : text) + "` (the recorded answer)");
      return text;
    }

    private Optional<RecordedTurn.Answer> next() {
      return current.answers().stream()
          .filter(answer -> answer.call() == places.latest() && !given.contains(answer))
          .findFirst();
    }
  }
}
