package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Model;
import dev.iagent.agent.Person;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunId;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One task as it is being recorded. Its lines wait here until the recorder writes them. */
final class Take {
  final TaskIdentity task;
  final RunId run;
  private final RecordedForm form;
  private final CallPlaces places = new CallPlaces();
  private final List<ObjectNode> unwritten = Collections.synchronizedList(new ArrayList<>());
  private volatile boolean modelFailed;
  private volatile boolean hasLiveReply;
  private Map<String, String> untold = Map.of();
  private final RequestDigest digest;
  private boolean isFirst = true;

  /** The lines of the tools that code has offered. */
  List<ObjectNode> tools = List.of();

  /** Its place among the takes of its recorder. */
  int began;

  private final @Nullable Playback playback;

  Take(TaskIdentity task, RequestDigest digest, RunId run, @Nullable Playback playback) {
    this.digest = digest;
    this.playback = playback;
    this.task = task;
    this.run = run;
    this.form = new RecordedForm(task.workspace());
  }

  boolean modelFailed() {
    return modelFailed;
  }

  boolean hasLiveReply() {
    return hasLiveReply;
  }

  /** The turn whose first replies it has played. */
  Optional<Integer> branchesFrom() {
    return Optional.ofNullable(playback).flatMap(Playback::root);
  }

  /** Those that have not been written. */
  List<ObjectNode> lines() {
    return List.copyOf(unwritten);
  }

  void written(List<ObjectNode> lines) {
    synchronized (unwritten) {
      unwritten.subList(0, lines.size()).clear();
    }
  }

  List<ObjectNode> takeLines() {
    List<ObjectNode> lines = lines();
    written(lines);
    return lines;
  }

  /** The model, with each reply noted; {@code afterReply} may then write it. */
  Model around(Model model, Runnable afterReply) {
    return (request, events, cancellation) -> {
      ObjectNode line = line("reply").put("model", "");
      modelFailed = true;
      Reply reply;
      try {
        reply = model.reply(request, events.andThen(event -> note(event, line)), cancellation);
      } catch (IagentException e) {
        // Code may catch it and go on, and must then take the same way on replay.
        if (task.isOfCode() && !cancellation.isCancelled()) {
          add(
              line.put("model", digest.model()).put("error", form.text(e.getMessage())),
              digest.of(request, isFirst));
        }
        throw e;
      }
      modelFailed = false;
      hasLiveReply |= !reply.origin().isReplayed();
      untold.forEach((name, digest) -> line.withObjectProperty("context").put(name, digest));
      untold = Map.of();
      if (task.isOfCode()) {
        noteResults(request, line);
      }
      fill(line, reply);
      // A replayed reply was given to the request of that time.
      add(
          line,
          playback != null && reply.origin().isReplayed()
              ? playback.line()
              : digest.of(request, isFirst));
      afterReply.run();
      return reply;
    };
  }

  /**
   * The context, with the calls' results and the user's answers noted.
   *
   * @param resultSeen for a replayed reply, the result that the model saw, which is kept in place
   *     of today's
   */
  RunContext within(RunContext context, IntFunction<Optional<String>> resultSeen) {
    return context
        .with(new Answerer(context.person()))
        .ownEventsWatchedBy(places)
        .ownEventsWatchedBy(
            event -> {
              if (event instanceof Event.ContextGiven given) {
                untold = given.digests();
              } else if (event instanceof Event.CallFinished finished
                  && places.of(finished.call()) > 0) {
                int place = places.of(finished.call());
                String text =
                    resultSeen.apply(place).orElseGet(() -> form.result(finished.result()));
                unwritten.add(line("result").put("call", place).put("text", text));
              }
            });
  }

  private void add(ObjectNode reply, JsonNode digests) {
    Stream.of("request", "settings")
        .filter(digests::has)
        .forEach(name -> reply.set(name, digests.get(name)));
    isFirst = false;
    unwritten.add(reply);
  }

  private void noteResults(Request request, ObjectNode line) {
    tools = request.tools().stream().map(RequestDigest::toolLine).toList();
    tools.forEach(tool -> line.withArrayProperty("tools").add(tool.get("of")));
    List<String> seen = playback == null ? List.of() : playback.resultsBefore();
    if (seen.isEmpty()) {
      seen =
          RecordedForm.lastResults(request).stream()
              .map(each -> form.result(each.result()))
              .toList();
    }
    seen.forEach(text -> line.withArrayProperty("saw").add(text));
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
      line.withArrayProperty("guard_rails").add(form.text(rail.text()));
    }
  }

  private void fill(ObjectNode line, Reply reply) {
    line.put("model", reply.model().equals(Reply.HUMAN) ? Reply.SCRIPTED : reply.model());
    putUnlessEmpty(line, "thinking", form.text(reply.message().thinking()));
    line.setAll(form.replyLine(reply.message()));
    // A framework may quote them in its next request.
    if (task.isOfCode()) {
      reply.message().calls().forEach(call -> line.withArrayProperty("call_ids").add(call.id()));
    }
    if (reply.cutShort()) {
      line.put("cut_short", true);
    }
    line.set("usage", RecordedForm.usage(reply.usage()));
  }

  /** A line whose turn is not numbered yet. */
  static ObjectNode line(String type) {
    return Json.object().put("type", type).put("turn", 0);
  }

  static void putUnlessEmpty(ObjectNode line, String field, String value) {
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
    public String ask(String prompt, Echo echo) {
      String answer = person.ask(prompt, echo);
      return echo == Echo.SHOWN ? noted(answer) : answer;
    }

    @Override
    public String choose(String prompt, Choices choices) {
      return noted(person.choose(prompt, choices));
    }

    private String noted(String answer) {
      unwritten.add(line("answer").put("call", places.latest()).put("text", form.text(answer)));
      return answer;
    }
  }
}
