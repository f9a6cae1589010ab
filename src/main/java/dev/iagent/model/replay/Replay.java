package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Reply;
import dev.iagent.util.CancelledException;
import dev.iagent.util.IagentException;
import dev.iagent.util.LineFormat;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A recording being played: an ordered list of matchers, and what to do if none has a reply. */
public final class Replay {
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
    EXACT
  }

  final Recording recording;

  /** How many requests have been made while it plays. */
  final AtomicInteger requests = new AtomicInteger();

  private final Optional<Text> torn;
  private final Mode mode;
  private final Matchers matchers;

  private final Map<String, Integer> timesAsked = new HashMap<>();
  private boolean anyModel;
  private int firstLive = Integer.MAX_VALUE;

  /** {@code name} is the file, as the user named it. */
  public Replay(String name, String text, Mode mode) {
    this.recording = new Recording(name);
    this.torn = recording.read(text);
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
    firstLive = request;
    return this;
  }

  /** Makes it ignore which model the reader has set. */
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
  synchronized TurnReplay play(RequestDigest digest, boolean reworded, BooleanSupplier hasLive) {
    RequestDigest asked = anyModel ? new RequestDigest(digest.task(), "", "") : digest;
    Optional<Match> found = firstOf(playsNext() ? first() : List.of(), asked);
    if (found.isEmpty() && !(mayGoLive() && isUsable(hasLive))) {
      found = firstOf(last(reworded), asked);
    }
    Match match = found.orElseGet(() -> new Match(List.of(), Reply.Origin.LIVE_AFTER_MISS));
    return new TurnReplay(
        match,
        asked.task(),
        number -> number < firstLive,
        () -> requireLive(match, asked.task(), hasLive));
  }

  private boolean playsNext() {
    return requests.get() + 1 < firstLive;
  }

  /** The policy for a miss: the live model if the mode allows one, and else an error. */
  private void requireLive(Match match, TaskIdentity task, BooleanSupplier hasLive) {
    try {
      if (!(mayGoLive() && hasLive.getAsBoolean())) {
        Text difference =
            !playsNext()
                ? Text.of("--live-from leaves it to the model.")
                : match.whyNoMore().orElseGet(() -> matchers.difference(task));
        throw new IagentException(
            Text.of("The recording {0} has no reply for this: {1}", name(), difference), remedy());
      }
    } catch (IagentException e) {
      boolean mayChoose = mode == Mode.LESSON && match.steps().isEmpty() && playsNext();
      throw mayChoose && !(e instanceof CancelledException)
          ? new Miss(e, matchers.nearestWording(task).orElse(null))
          : e;
    }
  }

  void requireGoingLive(Text problem) {
    if (!mayGoLive()) {
      throw new IagentException(problem, remedy());
    }
  }

  private Text remedy() {
    return switch (mode) {
      case STRICT -> Text.of("Run the notebook as it was recorded, or replay without --strict.");
      case EXACT, OFFLINE -> Text.of("If the change is meant, record it again.");
      case LESSON, ADD ->
          Text.of(
              "Run the notebook as it was recorded, choose a live model with %model, or reply yourself with %model human.");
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

  /** Whether any miss is meant to be an error. */
  public boolean isTest() {
    return mode == Mode.STRICT || mode == Mode.EXACT;
  }

  boolean mayGoLive() {
    return mode == Mode.LESSON || mode == Mode.ADD;
  }

  /** Equal requests get their pages in order, and after the last one, the first again. */
  synchronized Optional<JsonNode> nextPage(String digest) {
    List<JsonNode> pages = recording.linesFor(digest);
    return pages.isEmpty()
        ? Optional.empty()
        : Optional.of(pages.get(count(digest) % pages.size()));
  }

  /**
   * For a lesson, which must go on: the page of a request that differs only in times and ids. If
   * the server cannot be asked, the first page from its address that nothing has asked for will do.
   */
  synchronized Optional<JsonNode> nearestPage(String likeness, String place, boolean isOnline) {
    if (mode != Mode.LESSON && mode != Mode.OFFLINE) {
      return Optional.empty();
    }
    Stream<String> unused =
        recording.pagesAt(place).stream()
            .map(page -> page.path("of").asText())
            .filter(digest -> !(isOnline && mayGoLive()) && !timesAsked.containsKey(digest));
    return nextPage(likeness).or(() -> unused.findFirst().flatMap(this::nextPage));
  }

  /** Answers are used up, or a loop that waits for the last one might never end. */
  synchronized Optional<JsonNode> nextInput(String prompt) {
    String key = Recording.inputKey(prompt);
    return recording.linesFor(key).stream().skip(count(key)).findFirst();
  }

  private int count(String key) {
    return timesAsked.merge(key, 1, Integer::sum) - 1;
  }

  /** Says whose pages it has, if it has any. */
  public Optional<Text> hosts() {
    return recording.hosts();
  }

  public String name() {
    return recording.name;
  }

  public Optional<Text> warning() {
    boolean isVague =
        mode == Mode.EXACT
            && recording.turns().stream()
                .anyMatch(turn -> !turn.steps().get(0).line().has("request"));
    Text vague =
        Text.of(
            "Some of it does not say which tools and settings it was recorded with, so a change in those goes unnoticed. To check them, record it again.");
    return isVague && torn.isEmpty() ? Optional.of(vague) : torn;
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
