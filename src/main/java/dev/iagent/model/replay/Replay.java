package dev.iagent.model.replay;

import dev.iagent.util.CancelledException;
import dev.iagent.util.IagentException;
import dev.iagent.util.LineFormat;
import dev.iagent.util.TextFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A recording being played: an ordered list of matchers, and what to do if none has a reply. */
public final class Replay implements Playback.Policy {
  /** What a recording is played for. */
  public enum Mode {
    /** A lesson goes on somehow, whatever its reader changes. */
    LESSON,
    /** The same, for a program that must never ask a model. */
    OFFLINE,
    /** Checking a lesson. */
    STRICT,
    /** Paying once for each request. */
    ADD,
    /** A test. */
    EXACT;

    boolean asksModel() {
      return this == LESSON || this == ADD;
    }
  }

  private final Recording recording;
  private final Mode mode;
  private final Matchers matchers;
  private final AtomicInteger requestsLeft = new AtomicInteger(Integer.MAX_VALUE);
  private boolean anyModel;

  /** {@code name} is the file, as the user named it. */
  public Replay(String name, String text, Mode mode) {
    this.recording = new Recording(name, text);
    this.mode = mode;
    this.matchers = new Matchers(recording);
  }

  /** From a file that may still be being written. One that is added to may be missing. */
  public static Replay of(Path file, String name, Mode mode) {
    boolean isNew = mode == Mode.ADD && file.toFile().length() == 0;
    return new Replay(
        name,
        isNew
            ? Recording.FORMAT.header().toString()
            : TextFiles.readUnfinished(file, name, LineFormat.MAX_BYTES),
        mode);
  }

  /** Leaves that request, counted from 1, and all after it to the model. */
  public Replay liveFrom(int request) {
    requestsLeft.set(request - 1);
    return this;
  }

  /** Has it play the same for everyone, whichever model they have set up for themselves. */
  public Replay forAnyModel() {
    anyModel = true;
    return this;
  }

  /** These are tried before the live model. */
  private List<Matchers.Matcher> first() {
    return switch (mode) {
      case LESSON, OFFLINE ->
          List.of(matchers::sameWords, matchers::sameButForTimes, matchers::samePrompt);
      case STRICT -> List.of(matchers::sameWords, matchers::sameButForTimes);
      case ADD -> List.of(matchers::samePaidRequest);
      case EXACT -> List.of(matchers::sameRequest);
    };
  }

  /** These are tried if there is no live model. {@code reworded} is the user's choice. */
  private List<Matchers.Matcher> last(boolean reworded) {
    return switch (mode) {
      case LESSON, OFFLINE ->
          reworded ? List.of(matchers::nearest, matchers::reworded) : List.of(matchers::nearest);
      case STRICT, ADD, EXACT -> List.of();
    };
  }

  /** Finds the replies for one task, or for one request from code. */
  synchronized Playback play(RequestDigest digest, boolean reworded, BooleanSupplier hasLive) {
    RequestDigest asked = anyModel ? new RequestDigest(digest.task(), "", "") : digest;
    Match match =
        firstOf(requestsLeft.get() > 0 ? first() : List.of(), asked)
            .or(
                () ->
                    mode.asksModel() && isUsable(hasLive)
                        ? Optional.empty()
                        : firstOf(last(reworded), asked))
            .orElse(Match.NONE);
    return new Playback(this, match, asked.task(), hasLive);
  }

  @Override
  public boolean takeTurn() {
    return requestsLeft.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
  }

  @Override
  public void requireLive(Match match, TaskIdentity task, BooleanSupplier hasLive) {
    boolean mayChoose = mode == Mode.LESSON && match.equals(Match.NONE) && requestsLeft.get() > 0;
    try {
      if (mode.asksModel() && hasLive.getAsBoolean()) {
        return;
      }
    } catch (IagentException e) {
      throw mayChoose && !(e instanceof CancelledException)
          ? new Miss(e, matchers.nearestWording(task).orElse(null))
          : e;
    }
    String difference =
        requestsLeft.get() == 0
            ? "--live-from leaves it to the model."
            : match.source().whyNoMore().orElseGet(() -> matchers.difference(task));
    var failure =
        new IagentException(
            "The recording " + name() + " has no reply for this: " + difference, remedy());
    throw mayChoose ? new Miss(failure, matchers.nearestWording(task).orElse(null)) : failure;
  }

  private String remedy() {
    return switch (mode) {
      case STRICT -> "Run the notebook as it was recorded, or replay without --strict.";
      case EXACT, OFFLINE -> "If the change is meant, record it again.";
      case LESSON, ADD ->
          "Run the notebook as it was recorded, choose a live model with %model, or reply yourself with %model human.";
    };
  }

  private static Optional<Match> firstOf(List<Matchers.Matcher> list, RequestDigest asked) {
    return list.stream().flatMap(matcher -> matcher.find(asked).stream()).findFirst();
  }

  // A model that lacks its key is no reason to pass over a recorded reply.
  private static boolean isUsable(BooleanSupplier hasLive) {
    try {
      return hasLive.getAsBoolean();
    } catch (CancelledException e) {
      throw e;
    } catch (IagentException e) {
      return false;
    }
  }

  Recording recording() {
    return recording;
  }

  /** Whether any miss is meant to be an error. */
  public boolean isTest() {
    return mode == Mode.STRICT || mode == Mode.EXACT;
  }

  public String name() {
    return recording.name();
  }

  public Optional<String> warning() {
    boolean isVague =
        mode == Mode.EXACT
            && recording.turns().stream()
                .anyMatch(turn -> !turn.steps().get(0).reply().has("request"));
    return recording
        .warning()
        .or(
            () ->
                Optional.of(
                        "Some of it does not say which tools and settings it was recorded with, so a change in those goes unnoticed. To check them, record it again.")
                    .filter(any -> isVague));
  }

  public int taskCount() {
    return recording.turns().size();
  }

  /** The models whose replies are in the recording. */
  public List<String> models() {
    return recording.turns().stream()
        .flatMap(turn -> turn.steps().stream())
        .map(RecordedReply::model)
        .distinct()
        .toList();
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
