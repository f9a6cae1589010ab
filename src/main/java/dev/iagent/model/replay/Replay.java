package dev.iagent.model.replay;

import dev.iagent.agent.Reply;
import dev.iagent.model.replay.Recording.RecordedTurn;
import dev.iagent.util.IagentException;
import dev.iagent.util.LineFormat;
import dev.iagent.util.TextFiles;
import dev.iagent.util.Texts;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A recording being played. It finds the recorded turn, if any, that answers a task. */
public final class Replay {

  private final Recording recording;
  private final boolean strict;
  private boolean grows;
  private final Map<Integer, Integer> timesNearest = new HashMap<>();
  private final Map<Object, Integer> timesAsked = new HashMap<>();
  private final Map<List<Object>, Integer> takesOfCells = new HashMap<>();

  /**
   * Reads a recording.
   *
   * @param name the file, as the user named it
   * @param strict whether any miss is an error
   */
  public Replay(String name, String text, boolean strict) {
    this.recording = new Recording(name, text);
    this.strict = strict;
  }

  /** The same, from a file that may still be being written. */
  public static Replay of(Path file, String name, boolean strict) {
    return new Replay(name, TextFiles.readUnfinished(file, name, LineFormat.MAX_BYTES), strict);
  }

  /** One that a {@link Recorder} adds to. Its file may be missing or empty. */
  static Replay growing(Path file, String name) {
    Replay replay =
        file.toFile().length() == 0
            ? new Replay(name, Recording.FORMAT.header().toString(), false)
            : of(file, name, false);
    replay.grows = true;
    return replay;
  }

  Recording recording() {
    return recording;
  }

  public String name() {
    return recording.name();
  }

  /** Names the lines that were torn, if any were. */
  public Optional<String> warning() {
    return recording.warning();
  }

  public int taskCount() {
    return recording.turns().size();
  }

  /** The models whose replies are in the recording. */
  public List<String> models() {
    return recording.turns().stream()
        .flatMap(turn -> turn.steps().stream())
        .map(RecordedTurn.RecordedReply::model)
        .distinct()
        .toList();
  }

  /** Finds the replies for one task. */
  synchronized Playback play(RequestDigest digest) {
    TaskIdentity task = digest.task();
    if (grows) {
      TaskIdentity.Key key = task.key();
      var same =
          new SameRequest(
              recording.takesOf(key),
              digest,
              request -> takeFor(List.of(key, request), task.cellId()));
      return new Playback(same, Reply.Origin.REPLAYED, task, false, () -> notTheSame(key))
          .withWording(key.prompt());
    }
    return play(task);
  }

  private Playback play(TaskIdentity task) {
    TaskIdentity.Key key = asRecorded(task.key());
    return play(task, key).withWording(key.prompt());
  }

  /** The same for a task that the user wants answered as the nearest recorded one was. */
  synchronized Playback playReworded(TaskIdentity task) {
    return task.isOfCode()
        ? playNearest(task, task.key(), /* reworded= */ true)
        : play(nearest(task).map(turn -> task.withPrompt(wording(turn, task))).orElse(task));
  }

  private Optional<RecordedTurn> nearest(TaskIdentity task) {
    return task.isOfCode()
        ? NearestRequest.find(recording.turns(), task.key(), /* reworded= */ true, any -> 0)
        : NearestRequest.findTask(recording.turns(), task.key());
  }

  private static String wording(RecordedTurn turn, TaskIdentity task) {
    return new RecordedForm(task.workspace()).local(turn.key().prompt());
  }

  private TaskIdentity.Key asRecorded(TaskIdentity.Key asked) {
    if (asked.isOfCode() || !recording.takesOf(asked).isEmpty()) {
      return asked;
    }
    TaskIdentity.Key trimmed = asked.trimmed();
    return recording.turns().stream()
        .map(RecordedTurn::key)
        .filter(key -> key.trimmed().equals(trimmed))
        .findFirst()
        .orElse(asked);
  }

  private Playback play(TaskIdentity task, TaskIdentity.Key key) {
    List<RecordedTurn> takes = recording.takesOf(key);
    if (!takes.isEmpty()) {
      RecordedTurn take = takes.get(Math.min(takeFor(key, task.cellId()), takes.size() - 1));
      return new Playback(take::steps, Reply.Origin.REPLAYED, task, strict, () -> ended(take));
    }
    if (key.isOfCode()) {
      return playNearest(task, key, /* reworded= */ false);
    }
    Optional<RecordedTurn> samePrompt = strict ? Optional.empty() : withSamePrompt(key);
    if (samePrompt.isPresent()) {
      RecordedTurn turn = samePrompt.get();
      return new Playback(
          turn::steps, Reply.Origin.REPLAYED_OUT_OF_ORDER, task, strict, () -> ended(turn));
    }
    Supplier<IagentException> miss = () -> missed(task, key);
    return new Playback(List::of, Reply.Origin.LIVE_AFTER_MISS, task, strict, miss);
  }

  private Playback playNearest(TaskIdentity task, TaskIdentity.Key key, boolean reworded) {
    Optional<RecordedTurn> nearest =
        strict
            ? Optional.empty()
            : NearestRequest.find(
                recording.turns(),
                key,
                reworded,
                turn -> timesNearest.getOrDefault(turn.number(), 0));
    nearest.ifPresent(turn -> timesNearest.merge(turn.number(), 1, Integer::sum));
    Playback playback =
        new Playback(
            () -> nearest.map(RecordedTurn::steps).orElse(List.of()),
            Reply.Origin.REPLAYED_NEAREST,
            task,
            strict,
            () -> missed(task, key));
    nearest.ifPresent(
        turn ->
            playback.remark("Replayed although " + ReplayDifference.difference(turn.key(), key)));
    return playback;
  }

  /**
   * The same question asked twice gets its takes in order, but a cell keeps the one that it had.
   */
  private synchronized int takeFor(Object key, @Nullable String cellId) {
    Supplier<Integer> next = () -> timesAsked.merge(key, 1, Integer::sum) - 1;
    return cellId == null
        ? next.get()
        : takesOfCells.computeIfAbsent(List.of(cellId, key), unused -> next.get());
  }

  private Optional<RecordedTurn> withSamePrompt(TaskIdentity.Key key) {
    return recording.turns().stream()
        .filter(
            turn ->
                !turn.key().isOfCode()
                    && turn.key().trimmed().prompt().equals(key.trimmed().prompt()))
        .max(
            Comparator.comparing(
                turn -> ReplayDifference.sharedStart(turn.key().agent() + "#", key.agent() + "#")));
  }

  private IagentException notTheSame(TaskIdentity.Key key) {
    return missed(
        recording.takesOf(key).isEmpty()
            ? ReplayDifference.explain(recording, key)
            : "its tools, attachments or results differ, or it is asked once more.");
  }

  private IagentException ended(RecordedTurn turn) {
    return missed("it ends after " + Texts.count(turn.steps().size(), "step") + " of this task.");
  }

  private IagentException missed(TaskIdentity task, TaskIdentity.Key key) {
    Optional<RecordedTurn> nearest = nearest(task);
    // The error is about the request whose wording is offered.
    IagentException failure =
        missed(
            key.isOfCode() && nearest.isPresent()
                ? ReplayDifference.difference(nearest.get().key(), key)
                : ReplayDifference.explain(recording, key));
    return strict
        ? failure
        : new Miss(failure, nearest.map(turn -> wording(turn, task)).orElse(null));
  }

  private IagentException missed(String difference) {
    return new IagentException(
        "The recording " + name() + " has no reply for this: " + difference,
        strict
            ? "Run the notebook as it was recorded, or replay without --strict."
            : "Run the notebook as it was recorded, choose a live model with %model, or reply yourself with %model human.");
  }

  /** No turn answers a task, and the user may choose what will. */
  public static final class Miss extends IagentException {
    private final @Nullable String wording;

    Miss(IagentException failure, @Nullable String wording) {
      super(failure.problem(), failure.remedy());
      this.wording = wording;
    }

    /** The prompt of the nearest turn, if there is one. */
    public Optional<String> wording() {
      return Optional.ofNullable(wording);
    }
  }
}
