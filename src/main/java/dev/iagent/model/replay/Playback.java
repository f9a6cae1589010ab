package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Person;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Texts;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One replayed task: the recorded replies, then the live model if they run out. */
public final class Playback {

  /** What the recording's mode allows. */
  interface Policy {
    /** Whether one more request may be answered from the recording. */
    boolean takeTurn();

    /** Throws, saying what differs, unless the live model may and can take over. */
    void requireLive(Match match, TaskIdentity task, BooleanSupplier hasLive);
  }

  private final Policy policy;
  private final Match match;
  private final RecordedSteps source;
  private final TaskIdentity task;
  private final BooleanSupplier hasLive;
  private final RecordedForm form;
  private final CallPlaces places = new CallPlaces();
  private final Set<String> differing = new ConcurrentSkipListSet<>();
  private int played;
  private Map<String, String> context = Map.of();
  private volatile RecordedReply current = RecordedReply.none();

  Playback(Policy policy, Match match, TaskIdentity task, BooleanSupplier hasLive) {
    this.policy = policy;
    this.match = match;
    this.source = match.source();
    this.task = task;
    this.hasLive = hasLive;
    this.form = new RecordedForm(task.workspace());
  }

  /** Throws unless the recording or the live model can give the first reply. */
  void requireAnswer() {
    if (source.steps().isEmpty()) {
      policy.requireLive(match, task, hasLive);
    }
  }

  /** The model that gave the first reply; empty if the live one will. */
  Optional<String> model() {
    return source.steps().stream().findFirst().map(RecordedReply::model);
  }

  void follow(Request request) {
    source.follow(request, played, context);
  }

  Optional<Integer> root() {
    return source.root();
  }

  /** The line of the latest reply; empty if that was a live one. */
  JsonNode line() {
    return current.reply();
  }

  Optional<String> wording() {
    return match.wording();
  }

  /** The recorded replies, and after them those of {@code live}. */
  Model before(Model live, Consumer<Event.Summarised> adopt) {
    return (request, events, cancellation) -> {
      cancellation.throwIfCancelled();
      follow(request);
      if (policy.takeTurn() && played < source.steps().size()) {
        return playNext(request, events, adopt);
      }
      current = RecordedReply.none();
      policy.requireLive(match, task, hasLive);
      return live.reply(request, events, cancellation).from(Reply.Origin.LIVE_AFTER_MISS);
    };
  }

  /** What the model saw, when it was recorded, for the call at a place in the latest reply. */
  Optional<String> resultSeen(int place) {
    return Optional.ofNullable(current.results().get(place)).filter(any -> root().isEmpty());
  }

  /** What the model saw, when it was recorded, at the end of the latest request from code. */
  List<String> resultsBefore() {
    return current.reply().path("saw").valueStream().map(JsonNode::asText).toList();
  }

  private Reply playNext(
      Request request, Consumer<Event> events, Consumer<Event.Summarised> adopt) {
    if (played == 0 && !match.remark().isEmpty()) {
      events.accept(new Event.Notice(match.remark()));
    }
    current = source.steps().get(played++);
    if (current.reply().has("error")) {
      throw new RecordedFailure(form.local(current.reply().path("error").asText()));
    }
    List<String> seen = resultsBefore();
    List<Message.Result> given = RecordedForm.lastResults(request);
    for (int i = 0; i < Math.min(seen.size(), given.size()); i++) {
      difference(seen.get(i), given.get(i).call(), given.get(i).result())
          .ifPresent(text -> events.accept(new Event.Notice(text)));
    }
    List<String> changed =
        current
            .reply()
            .path("context")
            .propertyStream()
            .filter(then -> !then.getValue().asText().equals(context.get(then.getKey())))
            .map(then -> "`" + then.getKey() + "`")
            .toList();
    if (!changed.isEmpty()) {
      events.accept(
          new Event.Notice(
              "The context differs from the recording, in "
                  + Texts.someOf(changed, 5)
                  + ". The reply is the recorded one."));
    }
    for (JsonNode summary : current.reply().path("summaries")) {
      var made = new Event.Summarised(summary.path("covers").asInt(), read(summary));
      adopt.accept(made);
      events.accept(made);
    }
    for (JsonNode rail : current.reply().path("guard_rails")) {
      events.accept(new Event.Intervened(form.local(rail.asText())));
    }
    Reply reply = read(current.reply());
    Message.Assistant message = reply.message();
    if (message.calls().isEmpty() && !differing.isEmpty()) {
      events.accept(
          new Event.Notice(
              "This answer was recorded for another result of "
                  + String.join(", ", differing)
                  + ", so it may not be true now."));
    }
    if (!message.thinking().isEmpty()) {
      events.accept(new Event.ThinkingDelta(message.thinking()));
    }
    if (!message.text().isEmpty()) {
      events.accept(new Event.TextDelta(message.text()));
    }
    return reply;
  }

  public boolean hasAnswers() {
    return source.steps().stream().anyMatch(step -> !step.answers().isEmpty());
  }

  private Reply read(JsonNode reply) {
    // Ids must be unique in a conversation, and this sum is greater at every step of one.
    return new Reply(
        form.message(reply, "replay_" + (task.past().size() + played) + "_"),
        RecordedForm.usage(reply.path("usage")),
        reply.path("cut_short").asBoolean(),
        reply.path("model").asText(Reply.SCRIPTED),
        match.origin());
  }

  /**
   * The context to run the task in. It gives notice when a tool's result is not the one that the
   * model saw, and has the recorded answers stand in where nobody can be asked.
   */
  public RunContext within(RunContext cell) {
    Person person = cell.person().isPresent() ? cell.person() : new StandIn(cell);
    return cell.with(person)
        .ownEventsWatchedBy(places)
        .ownEventsWatchedBy(event -> compareResult(event, cell));
  }

  private void compareResult(Event event, RunContext cell) {
    if (event instanceof Event.ContextGiven given) {
      context = given.digests();
    } else if (event instanceof Event.CallFinished finished) {
      resultSeen(places.of(finished.call()))
          .flatMap(recorded -> difference(recorded, finished.call(), finished.result()))
          .ifPresent(cell::notice);
    }
  }

  /** Says how a result differs from the recorded one, and keeps that in mind for the answer. */
  private Optional<String> difference(String recorded, ToolCall call, ToolResult result) {
    String now = form.result(result);
    if (recorded.equals(now) || ReplayDifference.onlyInTimes(recorded, form.wholeResult(result))) {
      return Optional.empty();
    }
    differing.add("`" + call.name() + "`");
    return Optional.of(
        "The result of %s differs from the recording, where the model saw: %s"
            .formatted(call.name(), form.local(ReplayDifference.ofResults(recorded, now))));
  }

  /** Gives an answer only for the very call that it was given for, so no "yes" can stray. */
  private final class StandIn implements Person {
    private final RunContext cell;
    private final Set<RecordedAnswer> given = Collections.newSetFromMap(new IdentityHashMap<>());

    StandIn(RunContext cell) {
      this.cell = cell;
    }

    @Override
    public boolean isPresent() {
      return next().isPresent();
    }

    @Override
    public String ask(String prompt, Echo echo) {
      Optional<RecordedAnswer> answer = next();
      if (answer.isEmpty()) {
        return cell.person().ask(prompt, echo);
      }
      given.add(answer.get());
      String text = form.local(answer.get().text());
      cell.emit(new Event.Answered(prompt, text, /* isRecorded= */ true));
      return text;
    }

    /** A recorded choice is in its standard form already. */
    @Override
    public String choose(String prompt, Choices choices) {
      return isPresent() ? ask(prompt, Echo.SHOWN) : cell.person().choose(prompt, choices);
    }

    private Optional<RecordedAnswer> next() {
      return current.answers().stream()
          .filter(answer -> answer.call() == places.latest() && !given.contains(answer))
          .findFirst();
    }
  }
}
