package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Model;
import dev.iagent.agent.Person;
import dev.iagent.agent.ProviderError;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Span;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One task as it is being recorded: a take. Its lines wait here until they are written. */
final class TurnRecorder {
  final TaskIdentity task;
  final RunContext run;
  final Optional<TurnReplay> replay;

  /** The number of its turn, or 0 until it has been written. */
  volatile int number;

  volatile boolean modelFailed;
  volatile boolean hasLiveReply;

  private final Recording recording;
  private final RequestDigest digest;
  private final Consumer<TurnRecorder> afterReply;
  private final RecordedForm form;
  private final int began;
  private final List<ObjectNode> unwritten = Collections.synchronizedList(new ArrayList<>());
  private List<ObjectNode> toolsOfCode = List.of();
  private Map<String, String> unwrittenContext = Map.of();
  private volatile boolean isFirst = true;

  TurnRecorder(
      Recording recording,
      TaskIdentity task,
      RequestDigest digest,
      RunContext run,
      Optional<TurnReplay> replay,
      Consumer<TurnRecorder> afterReply) {
    this.recording = recording;
    this.task = task;
    this.digest = digest;
    this.run = run;
    this.replay = replay;
    this.afterReply = afterReply;
    this.form = task.form();
    this.began = recording.begin();
  }

  boolean hasUnwritten() {
    return !unwritten.isEmpty();
  }

  /**
   * Gives the file the lines that it lacks. If it throws, they wait for the next try.
   *
   * @param relation how a new turn stands to the turn {@code other}, unless that is 0
   * @return whether the turn is new
   */
  boolean write(String relation, int other, Consumer<List<ObjectNode>> file) {
    boolean isNew = number == 0;
    int turn = isNew ? recording.lastNumber() + 1 : number;
    List<ObjectNode> own = List.copyOf(unwritten);
    List<ObjectNode> lines = new ArrayList<>(recording.lacking(toolsOfCode));
    if (isNew) {
      ObjectNode first = taskLine().put("turn", turn);
      lines.add(other == 0 ? first : first.put(relation, other));
    }
    own.forEach(line -> lines.add(line.put("turn", turn)));
    file.accept(lines);
    number = turn;
    synchronized (unwritten) {
      unwritten.subList(0, own.size()).clear();
    }
    return isNew;
  }

  /** The model, with each reply noted. */
  Model around(Model model) {
    return (request, events, cancellation) -> {
      ObjectNode line = line("reply").put("model", digest.model());
      modelFailed = true;
      Reply reply;
      try {
        reply = model.reply(request, events.andThen(event -> note(event, line)), cancellation);
      } catch (IagentException e) {
        // Code may catch it and go on, and must then take the same way on replay.
        if (task.isOfCode() && !cancellation.isCancelled()) {
          ProviderError.behind(e)
              .ifPresent(label -> line.put("status", label.status).put("code", label.code));
          add(line.put("error", form.text(e.getMessage())), digest.of(request, isFirst));
        }
        throw e;
      }
      modelFailed = false;
      hasLiveReply |= !reply.origin().isReplayed();
      fill(line, request, reply);
      // A replayed reply keeps the digest of the request that it was recorded for.
      Optional<JsonNode> then =
          replayed().filter(any -> reply.origin().isReplayed()).map(RecordedReply::line);
      add(line, then.orElseGet(() -> digest.of(request, isFirst)));
      afterReply.accept(this);
      return reply;
    };
  }

  /** The context, with the calls' results and the user's answers noted. */
  RunContext within(RunContext context) {
    return context.with(new Answerer(context.person())).ownEventsWatchedBy(this::noteResult);
  }

  private Optional<RecordedReply> replayed() {
    return replay.map(TurnReplay::current);
  }

  private void noteResult(Span.Entry entry) {
    if (entry.event() instanceof Event.ContextGiven given) {
      unwrittenContext = given.digests();
    } else if (entry.event() instanceof Event.CallFinished finished
        && entry.span().input() instanceof Event.CallStarted call
        && call.place() > 0) {
      // For a replayed reply, the result that the model saw is kept in place of today's.
      Optional<String> seen = replay.flatMap(played -> played.resultSeen(call.place()));
      addToReply("result", call.place(), seen.orElseGet(() -> form.result(finished.result())));
    }
  }

  // A person may be asked before the first reply, as by a hook.
  private void addToReply(String type, int call, String text) {
    if (!isFirst) {
      unwritten.add(line(type).put("call", call).put("text", text));
    }
  }

  private void add(ObjectNode reply, JsonNode digests) {
    Stream.of("request", "settings")
        .filter(digests::has)
        .forEach(name -> reply.set(name, digests.get(name)));
    unwritten.add(reply);
    isFirst = false;
  }

  private ObjectNode taskLine() {
    TaskIdentity.Key key = task.key();
    ObjectNode line = line("task");
    if (!key.past().isEmpty()) {
      // The past is spelt out only if it is not all in this file, as when recording began late.
      recording.turns().stream()
          .filter(earlier -> earlier.script().equals(key.past()))
          .reduce((first, last) -> last)
          .ifPresentOrElse(
              earlier -> line.put("after", earlier.number()),
              () -> line.putArray("past").addAll(key.past()));
    }
    putUnlessEmpty(line, "agent", key.agent());
    putUnlessEmpty(line, "instructions", key.instructions());
    return line.put("prompt", key.prompt()).put("began", began);
  }

  private void note(Event event, ObjectNode line) {
    if (event instanceof Event.Summarised made) {
      line.withArrayProperty("summaries")
          .addObject()
          .put("covers", made.covers())
          .put("model", made.summary().model())
          .put("text", form.text(made.summary().message().text()))
          .set("usage", RecordedForm.usage(made.summary().usage()));
    } else if (event instanceof Event.Intervened rail) {
      line.withArrayProperty("guard_rails").add(rail.text().mapWords(form::text).toJson());
    }
  }

  private void fill(ObjectNode line, Request request, Reply reply) {
    unwrittenContext.forEach(
        (name, digest) -> line.withObjectProperty("context").put(name, digest));
    unwrittenContext = Map.of();
    if (task.isOfCode()) {
      toolsOfCode = request.tools().stream().map(RequestDigest::toolLine).toList();
      toolsOfCode.forEach(tool -> line.withArrayProperty("tools").add(tool.get("of")));
      List<String> seen = replayed().map(RecordedReply::resultsBefore).orElse(List.of());
      Stream<String> given =
          RecordedForm.lastResults(request).stream().map(done -> form.result(done.result()));
      (seen.isEmpty() ? given : seen.stream())
          .forEach(text -> line.withArrayProperty("saw").add(text));
    }
    line.put("model", reply.model().equals(Reply.HUMAN) ? Reply.SCRIPTED : reply.model());
    putUnlessEmpty(line, "thinking", form.text(reply.message().thinking()));
    line.setAll(form.replyLine(reply.message()));
    // A framework may quote them in its next request.
    if (task.isOfCode()) {
      reply.message().calls().forEach(call -> line.withArrayProperty("call_ids").add(call.id()));
    }
    putUnlessEmpty(line, "stop_text", Objects.requireNonNullElse(reply.stopText(), ""));
    if (reply.cutShort()) {
      line.put("cut_short", true);
    }
    line.set("usage", RecordedForm.usage(reply.usage()));
  }

  /** A line whose turn is not numbered yet. */
  private static ObjectNode line(String type) {
    return Json.object().put("type", type).put("turn", 0);
  }

  private static void putUnlessEmpty(ObjectNode line, String field, String value) {
    if (!value.isEmpty()) {
      line.put(field, value);
    }
  }

  private final class Answerer implements Person {
    private final Person person;

    Answerer(Person person) {
      this.person = person;
    }

    @Override
    public boolean isPresent() {
      return person.isPresent();
    }

    @Override
    public String ask(Text prompt, Echo echo) {
      String answer = person.ask(prompt, echo);
      return echo == Echo.SHOWN ? noted(answer) : answer;
    }

    @Override
    public String choose(Text prompt, Choices choices) {
      return noted(person.choose(prompt, choices));
    }

    private String noted(String answer) {
      addToReply("answer", run.span().placeOfLatestCall(), form.text(answer));
      return answer;
    }
  }
}
