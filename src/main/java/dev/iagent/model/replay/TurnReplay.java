package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Person;
import dev.iagent.agent.ProviderError;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Span;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** One task as it is being replayed: the recorded replies, then the live model if they run out. */
public final class TurnReplay {
  private static final RecordedReply LIVE = new RecordedReply(Json.object());

  final Match match;
  private final TaskIdentity task;
  private final IntPredicate mayPlay;
  private final Runnable requireLive;
  private final RecordedForm form;

  private final Set<String> differing = new ConcurrentSkipListSet<>();
  private int played;
  private Map<String, String> context = Map.of();
  private volatile RecordedReply current = LIVE;
  private volatile List<RecordedReply.Answer> unusedAnswers = List.of();

  /**
   * @param mayPlay whether the request with a number may be answered from the recording
   * @param requireLive throws, saying what differs, unless the live model may and can take over
   */
  TurnReplay(Match match, TaskIdentity task, IntPredicate mayPlay, Runnable requireLive) {
    this.match = match;
    this.task = task;
    this.mayPlay = mayPlay;
    this.requireLive = requireLive;
    this.form = task.form();
  }

  /** Throws unless the recording or the live model can give the first reply. */
  void requireAnswer() {
    if (match.steps().isEmpty()) {
      requireLive.run();
    }
  }

  void follow(Request request) {
    match.follow(request, played, context);
  }

  /** The latest reply; an empty one if that was live. */
  RecordedReply current() {
    return current;
  }

  /** For the request with this number, the next recorded reply, or else that of {@code live}. */
  Model before(Model live, int number, Consumer<Event.Summarised> adopt) {
    return (request, events, cancellation) -> {
      cancellation.throwIfCancelled();
      follow(request);
      boolean plays = mayPlay.test(number) && played < match.steps().size();
      current = plays ? match.steps().get(played++) : LIVE;
      unusedAnswers = new CopyOnWriteArrayList<>(current.answers());
      if (plays) {
        return play(request, events, adopt);
      }
      requireLive.run();
      return live.reply(request, events, cancellation).from(Reply.Origin.LIVE_AFTER_MISS);
    };
  }

  /** What the model saw, when it was recorded, for the call at a place in the latest reply. */
  Optional<String> resultSeen(int place) {
    return Optional.ofNullable(current.results().get(place)).filter(any -> match.root() == 0);
  }

  private Reply play(Request request, Consumer<Event> events, Consumer<Event.Summarised> adopt) {
    Consumer<Text> notice = text -> events.accept(new Event.Notice(text));
    JsonNode line = current.line();
    if (played == 1 && !match.remark.isEmpty()) {
      notice.accept(match.remark);
    }
    if (line.has("error")) {
      throw new ProviderError(line.path("status").asInt(400), line.path("code").asText())
          .causing(new RecordedFailure(form.local(line.path("error").asText())));
    }
    List<String> seen = current.resultsBefore();
    List<Message.Result> given = RecordedForm.lastResults(request);
    for (int i = 0; i < Math.min(seen.size(), given.size()); i++) {
      difference(seen.get(i), given.get(i).call(), given.get(i).result()).ifPresent(notice);
    }
    List<String> changed = current.changedContext(context).map(name -> "`" + name + "`").toList();
    if (!changed.isEmpty()) {
      notice.accept(
          Text.of(
              "The context differs from the recording, in {0}. The reply is the recorded one.",
              Text.someOf(changed, 5)));
    }
    for (JsonNode summary : line.path("summaries")) {
      adopt
          .andThen(events)
          .accept(new Event.Summarised(summary.path("covers").asInt(), read(summary)));
    }
    for (JsonNode rail : line.path("guard_rails")) {
      events.accept(new Event.Intervened(Text.fromJson(rail).mapWords(form::local)));
    }
    Reply reply = read(line);
    Message.Assistant message = reply.message();
    if (message.calls().isEmpty() && !differing.isEmpty()) {
      notice.accept(
          Text.of(
              "This answer was recorded for another result of {0}, so it may not be true now.",
              String.join(", ", differing)));
    }
    if (!message.thinking().isEmpty()) {
      events.accept(new Event.ThinkingDelta(message.thinking()));
    }
    if (!message.text().isEmpty()) {
      events.accept(new Event.TextDelta(message.text()));
    }
    return reply;
  }

  private Reply read(JsonNode line) {
    // Ids must be unique in a conversation, and this sum is greater at every step of one.
    return new Reply(
        form.message(line, "replay_" + (task.past().size() + played) + "_"),
        RecordedForm.usage(line.path("usage")),
        line.path("cut_short").asBoolean(),
        line.path("model").asText(Reply.SCRIPTED),
        match.origin,
        line.path("stop_text").textValue());
  }

  /**
   * The context to run the task in. It gives notice when a tool's result is not the one that the
   * model saw, and has the recorded answers stand in where nobody can be asked.
   */
  RunContext within(RunContext cell) {
    Person person = cell.person().isPresent() ? cell.person() : new StandIn(cell);
    return cell.with(person).ownEventsWatchedBy(entry -> compareResult(entry, cell));
  }

  private void compareResult(Span.Entry entry, RunContext cell) {
    if (entry.event() instanceof Event.ContextGiven given) {
      context = given.digests();
    } else if (entry.event() instanceof Event.CallFinished finished
        && entry.span().input() instanceof Event.CallStarted start) {
      resultSeen(start.place())
          .flatMap(recorded -> difference(recorded, start.call(), finished.result()))
          .ifPresent(cell.in(entry.span())::notice);
    }
  }

  /** Says how a result differs from the recorded one, and keeps that in mind for the answer. */
  private Optional<Text> difference(String recorded, ToolCall call, ToolResult result) {
    String now = form.result(result);
    if (recorded.equals(now) || ReplayDifference.onlyInTimes(recorded, form.wholeResult(result))) {
      return Optional.empty();
    }
    differing.add("`" + call.name() + "`");
    return Optional.of(
        ReplayDifference.ofResults(call.name(), recorded, now).mapWords(form::local));
  }

  /** Plays the user's recorded answers. Each goes only to the call that it was given for. */
  private final class StandIn implements Person {
    private final RunContext cell;

    StandIn(RunContext cell) {
      this.cell = cell;
    }

    @Override
    public boolean isPresent() {
      return next().isPresent();
    }

    @Override
    public String ask(Text prompt, Echo echo) {
      Optional<RecordedReply.Answer> answer = next();
      if (answer.isEmpty()) {
        return cell.person().ask(prompt, echo);
      }
      unusedAnswers.remove(answer.get());
      String text = form.local(answer.get().text());
      // The question may come from a run inside this one, and belongs in that run's trace.
      Span asker =
          cell.span()
              .tree()
              .filter(span -> span.input() instanceof Event.RunStarted && span.output().isEmpty())
              .reduce(cell.span(), (outer, inner) -> inner);
      cell.in(asker).emit(new Event.Answered(prompt, text, /* isRecorded= */ true));
      return text;
    }

    /** A recorded choice is in its standard form already. */
    @Override
    public String choose(Text prompt, Choices choices) {
      return isPresent() ? ask(prompt, Echo.SHOWN) : cell.person().choose(prompt, choices);
    }

    private Optional<RecordedReply.Answer> next() {
      int call = cell.span().placeOfLatestCall();
      return unusedAnswers.stream().filter(answer -> answer.call() == call).findFirst();
    }
  }
}
