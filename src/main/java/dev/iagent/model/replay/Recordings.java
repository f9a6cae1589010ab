package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Model;
import dev.iagent.agent.Request;
import dev.iagent.agent.RunContext;
import dev.iagent.util.Hashes;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.util.Vectors;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The recording being written and the one being played; either, both or neither. */
public final class Recordings {
  private final AtomicInteger liveRequests = new AtomicInteger();
  private volatile @Nullable Recorder recorder;
  private volatile @Nullable Replay replay;
  private volatile @Nullable Additions additions;
  private volatile @Nullable Recorder ended;
  private volatile ObjectNode cellRun = Json.object();
  private volatile Consumer<Path> beforeWrite = file -> {};

  /** {@code action} hears of the file before it gets a line that no task has caused. */
  public void beforeWrite(Consumer<Path> action) {
    beforeWrite = action;
  }

  /** Notes a run of a cell, whose pages and input replace those of its earlier runs. */
  public void beginCell(String id) {
    cellRun =
        Json.object()
            .put("cell", Hashes.sha256(id).substring(0, 8))
            .put("run", cellRun.path("run").asInt() + 1);
  }

  void addOfCell(Recorder to, ObjectNode line) {
    line.remove(List.of("cell", "run"));
    addOutsideTurns(to, List.of(to.onlyAdds() ? line : line.setAll(cellRun)));
  }

  /** The recorder, and the one that was ended since this was last asked. */
  List<Recorder> recentRecorders() {
    Recorder last = ended;
    ended = null;
    return Stream.concat(Stream.ofNullable(last), recorder().stream()).toList();
  }

  void addOutsideTurns(Recorder to, List<ObjectNode> lines) {
    beforeWrite.accept(to.path());
    to.addOutsideTurns(lines);
  }

  /**
   * Where replies are written: the %record file if there is one, and else the file of %replay
   * --add.
   */
  public Optional<Recorder> recorder() {
    return Optional.ofNullable(recorder).or(() -> Optional.ofNullable(additions));
  }

  public Optional<Replay> replay() {
    return Optional.ofNullable(replay);
  }

  public void recordWith(@Nullable Recorder newRecorder) {
    ended = recorder;
    recorder = newRecorder;
    liveRequests.set(0);
  }

  public void play(@Nullable Replay newReplay) {
    additions = null;
    replay = newReplay;
  }

  /** Plays a file, which may be missing, and adds to it what it lacks. */
  public void addTo(Path file, String name, Secrets secrets) {
    Replay growing = Replay.of(file, name, Replay.Mode.ADD);
    additions = new Additions(growing.recording, file, secrets);
    recorder = null;
    replay = growing;
  }

  /** The model whose embeddings are being played, if any are. */
  public Optional<String> embeddingModel() {
    return replay().flatMap(from -> from.recording.embeddingModel());
  }

  /** Throws if a recording is being played that leaves nothing to a model. */
  public void requireLiveEmbedding(String text) {
    replay()
        .ifPresent(
            from ->
                from.requireGoingLive(
                    Text.of("The recording has no embedding of “{0}”.", Texts.cutEnd(text, 60))));
  }

  /** The recorded vector of a text. */
  public Optional<float[]> embedding(String model, String text) {
    return replay()
        .flatMap(from -> from.recording.lineOf(hash(model, text)))
        .map(line -> Vectors.fromBase64(line.path("vector").asText()));
  }

  /** Whether a recording is being written that does not have a text's vector. */
  public boolean lacksEmbedding(String model, String text) {
    return recorder().filter(to -> to.recording.lineOf(hash(model, text)).isEmpty()).isPresent();
  }

  public void keepEmbeddings(String model, Map<String, float[]> vectors) {
    Stream<ObjectNode> lines =
        vectors.entrySet().stream().map(each -> line(model, each.getKey(), each.getValue()));
    recorder().ifPresent(to -> addOutsideTurns(to, lines.toList()));
  }

  private static ObjectNode line(String model, String text, float[] vector) {
    ObjectNode line = Json.object().put("type", "embedding").put("model", model);
    return line.put("of", hash(model, text)).put("vector", Vectors.toBase64(vector));
  }

  private static String hash(String model, String text) {
    return Hashes.sha256(model + "\n" + text).substring(0, 20);
  }

  /**
   * Looks a task up, and starts its take.
   *
   * @param reworded whether the nearest recorded task is to stand for it
   * @param hasLive whether a live model is set; it is asked only if the recording has no reply
   * @throws IagentException showing what differs, if a recording is playing and nothing can answer
   */
  public ForTask open(
      Supplier<RequestDigest> request,
      boolean reworded,
      BooleanSupplier hasLive,
      RunContext context) {
    AtomicInteger requests = replay().map(from -> from.requests).orElse(liveRequests);
    if (replay().isEmpty() && recorder().isEmpty()) {
      return new ForTask(Optional.empty(), Optional.empty(), Optional.empty(), requests, context);
    }
    RequestDigest digest = request.get();
    TaskIdentity asked = digest.task();
    Optional.ofNullable(additions).ifPresent(Additions::readAdded);
    Optional<TurnReplay> played = replay().map(from -> from.play(digest, reworded, hasLive));
    played.ifPresent(TurnReplay::requireAnswer);
    Optional<String> wording =
        played.flatMap(own -> own.match.wording).filter(prompt -> !prompt.equals(asked.prompt()));
    TaskIdentity task = wording.map(asked::withPrompt).orElse(asked);
    Optional<TurnRecorder> take = recorder().map(to -> to.begin(task, digest, context, played));
    return new ForTask(played, wording, take, requests, context);
  }

  /**
   * One task's use of the recordings. Each decorator does nothing if its recording is off.
   *
   * @param wording the recorded prompt, if that is not the one typed
   * @param requests counts those of all tasks, since the replay or else the recording began
   */
  public record ForTask(
      Optional<TurnReplay> played,
      Optional<String> wording,
      Optional<TurnRecorder> take,
      AtomicInteger requests,
      RunContext caller) {

    /** The model that gave the first reply, if that is a recorded one. */
    public Optional<String> recordedModel() {
      return steps().findFirst().map(RecordedReply::model);
    }

    /** The same, once the first request is known. */
    public Optional<String> recordedModel(Request first) {
      played.ifPresent(own -> own.follow(first));
      played.ifPresent(TurnReplay::requireAnswer);
      return recordedModel();
    }

    /** Whether somebody is there to be asked, or the recording has their answers. */
    public boolean canAsk() {
      return caller.person().isPresent() || steps().anyMatch(step -> !step.answers().isEmpty());
    }

    public Model recording(Model model) {
      return take.map(own -> own.around(model)).orElse(model);
    }

    /** {@code adopt} puts a recorded summary in the place of the messages that it covers. */
    public Model replaying(Model live, Consumer<Event.Summarised> adopt) {
      return (request, events, cancellation) -> {
        int number = requests.incrementAndGet();
        events.accept(new Event.Numbered(number));
        return played
            .map(own -> own.before(live, number, adopt))
            .orElse(live)
            .reply(request, events, cancellation);
      };
    }

    /** The context in which results and the user's answers are recorded and replayed too. */
    public RunContext context() {
      RunContext replayed = played.map(own -> own.within(caller)).orElse(caller);
      return take.map(own -> own.within(replayed)).orElse(replayed);
    }

    private Stream<RecordedReply> steps() {
      return played.stream().flatMap(own -> own.match.steps().stream());
    }
  }
}
