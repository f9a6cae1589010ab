package dev.iagent.model.replay;

import static java.util.stream.Collectors.groupingBy;

import dev.iagent.agent.Reply;
import dev.iagent.util.Lazy;
import dev.iagent.util.Text;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** The ways of finding a recorded turn, from the strictest to the loosest. */
final class Matchers {
  interface Matcher {
    Optional<Match> find(RequestDigest asked);
  }

  private final Recording recording;
  private final Lazy<Map<TaskIdentity.Key, List<RecordedTurn>>> withoutTimes;
  private final Map<Integer, Integer> timesNearest = new HashMap<>();
  private final Map<Object, Integer> timesAsked = new HashMap<>();
  private final Map<List<Object>, Integer> takesOfCells = new HashMap<>();

  Matchers(Recording recording) {
    this.recording = recording;
    Function<RecordedTurn, TaskIdentity.Key> steady = turn -> turn.key().withoutTimes();
    this.withoutTimes = new Lazy<>(() -> recording.turns().stream().collect(groupingBy(steady)));
  }

  /** Matches whole requests. The take that answers is chosen as each request is made. */
  Optional<Match> sameRequest(RequestDigest asked) {
    return sameRequest(asked, take -> true);
  }

  /** As {@link #sameRequest}, but a request that failed is made again. */
  Optional<Match> samePaidRequest(RequestDigest asked) {
    return sameRequest(asked, take -> !take.steps().get(0).line().has("error"));
  }

  private Optional<Match> sameRequest(RequestDigest asked, Predicate<RecordedTurn> counts) {
    TaskIdentity.Key key = asked.task().key();
    List<RecordedTurn> takes = recording.takesOf(key).stream().filter(counts).toList();
    // There is a match even with no takes, so that the request is counted.
    ToIntFunction<String> times = digest -> takeNumber(List.of(key, digest), asked.task());
    return Optional.of(new SameRequest(takes, recording, asked, times));
  }

  /** The same prompts, instructions and earlier replies, whatever the tools returned. */
  Optional<Match> sameWords(RequestDigest asked) {
    TaskIdentity.Key key = asked.task().key();
    return take(recording.takesOf(key), key, asked.task())
        .map(turn -> new Match(turn.steps(), Reply.Origin.REPLAYED));
  }

  Optional<Match> sameButForTimes(RequestDigest asked) {
    TaskIdentity task = asked.task();
    TaskIdentity.Key key = task.key();
    TaskIdentity.Key steady = key.withoutTimes();
    return take(withoutTimes.get().getOrDefault(steady, List.of()), steady, task)
        .map(
            turn ->
                !task.isOfCode() && turn.key().trimmed().equals(key.trimmed())
                    ? new Match(turn.steps(), Reply.Origin.REPLAYED).worded(wording(turn, task))
                    : differing(turn, key));
  }

  /** A task that is run out of order, or by another agent. */
  Optional<Match> samePrompt(RequestDigest asked) {
    TaskIdentity.Key key = asked.task().key();
    return recording.turns().stream()
        .filter(turn -> key.isPlainTask() && turn.key().isPlainTask())
        .filter(turn -> turn.key().trimmed().prompt().equals(key.trimmed().prompt()))
        .max(
            Comparator.comparing(
                turn -> ReplayDifference.sharedStart(turn.key().agent() + "#", key.agent() + "#")))
        .map(turn -> new Match(turn.steps(), Reply.Origin.REPLAYED_OUT_OF_ORDER));
  }

  /** A request from code that begins as a recorded one did, and has had the same replies. */
  Optional<Match> nearest(RequestDigest asked) {
    return asked.task().isOfCode()
        ? nearestRequest(asked.task().key(), /* reworded= */ false)
        : Optional.empty();
  }

  /** The most similar recorded task. It is used only when the user chooses it. */
  Optional<Match> reworded(RequestDigest asked) {
    TaskIdentity task = asked.task();
    if (task.isOfCode()) {
      return nearestRequest(task.key(), /* reworded= */ true);
    }
    return nearestWording(task).flatMap(words -> withWording(words, task));
  }

  private Optional<Match> withWording(String words, TaskIdentity task) {
    var again = new RequestDigest(task.withPrompt(words), "", "");
    return sameWords(again).or(() -> samePrompt(again)).map(match -> match.worded(words));
  }

  Optional<String> nearestWording(TaskIdentity task) {
    return mostAlike(task).map(turn -> wording(turn, task));
  }

  /** How a task differs from the recorded one that is nearest to it. */
  Text difference(TaskIdentity task) {
    return (task.isOfCode() ? mostAlike(task) : Optional.<RecordedTurn>empty())
        .or(() -> NearestRequest.byStart(recording.turns(), task.key()))
        .map(turn -> ReplayDifference.difference(turn.key(), task.key()))
        .orElse(Text.of("it holds no tasks."));
  }

  private Optional<RecordedTurn> mostAlike(TaskIdentity task) {
    return task.isOfCode()
        ? NearestRequest.find(recording.turns(), task.key(), /* reworded= */ true, any -> 0)
        : NearestRequest.findTask(recording.turns(), task.key());
  }

  private Optional<Match> nearestRequest(TaskIdentity.Key key, boolean reworded) {
    Optional<RecordedTurn> nearest =
        NearestRequest.find(
            recording.turns(), key, reworded, turn -> timesNearest.getOrDefault(turn.number(), 0));
    nearest.ifPresent(turn -> timesNearest.merge(turn.number(), 1, Integer::sum));
    return nearest.map(turn -> differing(turn, key));
  }

  private static Match differing(RecordedTurn turn, TaskIdentity.Key asked) {
    var match = new Match(turn.steps(), Reply.Origin.REPLAYED_NEAREST);
    match.remark = Text.of("Replayed although {0}", ReplayDifference.difference(turn.key(), asked));
    return match;
  }

  private static String wording(RecordedTurn turn, TaskIdentity task) {
    return task.form().local(turn.key().prompt());
  }

  /** When the takes have run out, the last one is played again. */
  private Optional<RecordedTurn> take(
      List<RecordedTurn> takes, TaskIdentity.Key key, TaskIdentity task) {
    return takes.isEmpty()
        ? Optional.empty()
        : Optional.of(takes.get(Math.min(takeNumber(key, task), takes.size() - 1)));
  }

  /**
   * A repeated question gets its takes in order. A cell that runs again gets the take that it had
   * before.
   */
  private synchronized int takeNumber(Object question, TaskIdentity task) {
    Supplier<Integer> next = () -> timesAsked.merge(question, 1, Integer::sum) - 1;
    return task.cellId() == null
        ? next.get()
        : takesOfCells.computeIfAbsent(List.of(task.cellId(), question), unused -> next.get());
  }
}
