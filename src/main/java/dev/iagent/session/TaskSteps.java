package dev.iagent.session;

import dev.iagent.agent.AgentLoop;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Span;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.conversation.CellRun;
import dev.iagent.conversation.OpenTurn;
import dev.iagent.conversation.Past;
import dev.iagent.conversation.Turn;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a task that has ended, any of which a fork can start from.
 *
 * @param starts how many messages there were before each step, by its number
 * @param marks the workspace as it was when there were so many messages
 * @param others the other agents' turns at the same moments
 * @param origin what it started from, if it is a fork itself
 */
public record TaskSteps(
    Task task,
    CellRun cell,
    Span span,
    Past past,
    Path root,
    NavigableMap<Integer, Integer> starts,
    NavigableMap<Integer, Moment.Mark> marks,
    NavigableMap<Integer, List<Turn>> others,
    @Nullable Origin origin) {

  /** A fork's start, and the run that has its earlier steps. */
  public record Origin(TaskSteps run, Fork fork) {}

  /** A transcript that marks the workspace at each message. */
  static final class Marking implements AgentLoop.Transcript {
    private final OpenTurn turn;
    private final Workbench bench;
    private final NavigableMap<Integer, Integer> starts = new TreeMap<>();
    private final NavigableMap<Integer, Moment.Mark> marks = new TreeMap<>();
    private final NavigableMap<Integer, List<Turn>> others = new TreeMap<>();
    private int step;

    Marking(OpenTurn turn, Workbench bench, int firstStep) {
      this.turn = turn;
      this.bench = bench;
      this.step = firstStep;
    }

    /** The loop calls this once a step, so it also notes where each step starts. */
    @Override
    public List<Message> messages() {
      starts.put(step++, mark());
      return turn.messages();
    }

    @Override
    public void add(Message message) {
      turn.add(message);
      mark();
    }

    private int mark() {
      int length = turn.window().whole().size();
      marks.put(length, Moment.Mark.of(bench));
      others.put(length, turn.turnsOfOthers());
      return length;
    }

    TaskSteps end(Task task, CellRun cell, Span span, @Nullable Origin origin) {
      Path here = bench.workspace().root();
      if (origin == null) {
        return new TaskSteps(task, cell, span, turn.past(), here, starts, marks, others, null);
      }
      Fork fork = origin.fork;
      // The branch began with copies of the fork's turns. The originals stand for those.
      others.replaceAll(
          (length, turns) ->
              Stream.concat(
                      fork.others().stream(),
                      turns.stream()
                          .skip(fork.others().size())
                          .map(made -> made.moved(here, fork.root())))
                  .toList());
      return new TaskSteps(
          task.moved(here, fork.root()),
          fork.cell(),
          span,
          fork.past().continuedAs(turn.past().moved(here, fork.root())),
          fork.root(),
          starts,
          marks,
          others,
          origin);
    }
  }

  public int last() {
    return starts.lastKey();
  }

  /** The task as it stood before a step. */
  public Fork before(int step) {
    if (step < 1 || step > last()) {
      throw new IagentException(
          "That run has {#0} step(s), and no step {1}.", "Its trace numbers them.", last(), step);
    }
    Integer length = starts.get(step);
    return length == null
        ? Objects.requireNonNull(origin).run.before(step)
        : at(step, past.upTo(length), othersAt(length), length, spansBefore(step), changes());
  }

  /**
   * The task just after a step, with other results for some of its calls, which then have not run.
   *
   * @param results by the place of their call, from 1
   */
  public Fork after(int step, Map<Integer, String> results) {
    if (origin != null && step < starts.firstKey()) {
      return origin.run.after(step, results);
    }
    Fork before = before(step);
    int reply = before.past().messages().size();
    List<ToolCall> calls = callsOf(step);
    List<Message> told = new ArrayList<>(past.messages().subList(reply, reply + 1 + calls.size()));
    List<Event.Change> changes = new ArrayList<>(before.changes());
    List<Turn> turns = new ArrayList<>(before.others());
    Set<Boolean> hadEffects = new HashSet<>();
    for (int place = 1; place <= calls.size(); place++) {
      String text = results.get(place);
      ToolCall call = calls.get(place - 1);
      if (text != null) {
        told.set(place, new Message.Result(call, ToolResult.ok(Text.of("your result"), text)));
        changes.add(new Event.Change(step, place, text));
      } else {
        othersAt(reply + place + 1).stream()
            .skip(othersAt(reply + place).size())
            .forEach(turns::add);
      }
      if (mark(reply + place).differsFrom(mark(reply + place + 1))) {
        hadEffects.add(text != null);
      }
    }
    if (hadEffects.size() > 1) {
      throw new IagentException(
          "In step {0}, that call and another both changed the workspace, so one cannot be taken back alone.",
          "Give a --result for each call, or fork with no --result.", step);
    }
    List<Span> earlier = new ArrayList<>(spansBefore(step + 1));
    earlier
        .subList(before.earlier().size(), earlier.size())
        .removeIf(
            each ->
                each.input() instanceof Event.CallStarted call
                    && results.containsKey(call.place()));
    return at(
        step + 1,
        before.past().plus(told),
        turns,
        hadEffects.contains(true) ? reply : reply + told.size(),
        earlier,
        changes);
  }

  /** The calls of a step. There are none if the step gave the answer, or failed. */
  public List<ToolCall> callsOf(int step) {
    if (origin != null && step < starts.firstKey()) {
      return origin.run.callsOf(step);
    }
    int reply = before(step).past().messages().size();
    return reply < past.messages().size()
            && past.messages().get(reply) instanceof Message.Assistant said
        ? said.calls()
        : List.of();
  }

  /** The task as it ended. */
  public Fork end() {
    return at(
        last() + 1,
        past,
        othersAt(marks.lastKey()),
        marks.lastKey(),
        spansBefore(last() + 1),
        changes());
  }

  private Fork at(
      int step,
      Past said,
      List<Turn> turns,
      int length,
      List<Span> earlier,
      List<Event.Change> changes) {
    Moment.Mark first = marks.firstEntry().getValue();
    Moment moment =
        origin == null
            ? new Moment(first, mark(length))
            : origin.fork.moment().then(first, mark(length));
    return new Fork(task, cell, step, said, turns, root, moment, earlier, changes);
  }

  private Moment.Mark mark(int length) {
    return marks.floorEntry(length).getValue();
  }

  private List<Turn> othersAt(int length) {
    return others.floorEntry(length).getValue();
  }

  private List<Event.Change> changes() {
    return origin == null ? List.of() : origin.fork.changes();
  }

  /** The requests and calls that it has from the run that it is a fork of. */
  public List<Span> takenOver() {
    return origin == null ? List.of() : origin.fork.earlier();
  }

  private List<Span> spansBefore(int step) {
    Stream<Span> own =
        span.children()
            .takeWhile(
                each ->
                    !(each.input() instanceof Event.RequestStarted request
                        && request.step() >= step));
    return Stream.concat(takenOver().stream(), own).toList();
  }
}
