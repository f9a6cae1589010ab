package dev.iagent.model.replay;

import dev.iagent.agent.Event;
import dev.iagent.agent.Model;
import dev.iagent.agent.Request;
import dev.iagent.agent.RunContext;
import dev.iagent.util.Hashes;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Vectors;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The recording being written and the one being played; either, both or neither. */
public final class Recordings {
  private volatile @Nullable Recorder recorder;
  private volatile @Nullable Replay replay;
  private volatile @Nullable Additions additions;

  /** What is paid for is added to the file being played, unless another is being recorded. */
  public Optional<Recorder> recorder() {
    return Optional.ofNullable(recorder).or(() -> Optional.ofNullable(additions));
  }

  public Optional<Replay> replay() {
    return Optional.ofNullable(replay);
  }

  public void recordWith(@Nullable Recorder newRecorder) {
    recorder = newRecorder;
  }

  public void play(@Nullable Replay newReplay) {
    additions = null;
    replay = newReplay;
  }

  /** Plays a file, which may be missing, and adds to it what it lacks. */
  public void addTo(Path file, String name, Secrets secrets) {
    Replay growing = Replay.of(file, name, Replay.Mode.ADD);
    additions = new Additions(growing.recording(), file, secrets);
    recorder = null;
    replay = growing;
  }

  /** The model whose embeddings are being played, if any are. */
  public Optional<String> embeddingModel() {
    return replay().flatMap(from -> from.recording().embeddingModel());
  }

  /** The recorded vector of a text. */
  public Optional<float[]> embedding(String model, String text) {
    return replay()
        .flatMap(from -> from.recording().embedding(hash(model, text)))
        .map(line -> Vectors.fromBase64(line.path("vector").asText()));
  }

  /** Whether a recording is being written that does not have a text's vector. */
  public boolean lacksEmbedding(String model, String text) {
    return recorder().filter(to -> !to.hasEmbedding(hash(model, text))).isPresent();
  }

  public void keepEmbeddings(String model, Map<String, float[]> vectors) {
    recorder()
        .ifPresent(
            to ->
                to.addEmbeddings(
                    vectors.entrySet().stream()
                        .map(
                            each ->
                                Json.object()
                                    .put("type", "embedding")
                                    .put("model", model)
                                    .put("of", hash(model, each.getKey()))
                                    .put("vector", Vectors.toBase64(each.getValue())))
                        .toList()));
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
    if (replay().isEmpty() && recorder().isEmpty()) {
      return new ForTask(
          Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), context);
    }
    RequestDigest digest = request.get();
    TaskIdentity asked = digest.task();
    Optional.ofNullable(additions).ifPresent(Additions::readNews);
    Optional<Playback> playback = replay().map(from -> from.play(digest, reworded, hasLive));
    playback.ifPresent(Playback::requireAnswer);
    Optional<String> wording =
        playback.flatMap(Playback::wording).filter(prompt -> !prompt.equals(asked.prompt()));
    TaskIdentity task = wording.map(asked::withPrompt).orElse(asked);
    Optional<Recorder> to = recorder();
    Optional<Take> take =
        to.map(own -> new Take(task, digest, context.run(), playback.orElse(null)));
    take.ifPresent(own -> to.orElseThrow().begin(own));
    return new ForTask(playback, wording, to, take, context);
  }

  /**
   * One task's use of the recordings. Each decorator does nothing if its recording is off.
   *
   * @param wording the recorded prompt, if that is not the one typed
   */
  public record ForTask(
      Optional<Playback> playback,
      Optional<String> wording,
      Optional<Recorder> recorder,
      Optional<Take> take,
      RunContext caller) {

    /** The model that gave the first reply, if that is a recorded one. */
    public Optional<String> recordedModel() {
      return playback.flatMap(Playback::model);
    }

    /** The same, once the first request is known. */
    public Optional<String> recordedModel(Request first) {
      playback.ifPresent(own -> own.follow(first));
      playback.ifPresent(Playback::requireAnswer);

      return recordedModel();
    }

    /** Whether somebody is there to be asked, or the recording has their answers. */
    public boolean canAsk() {
      return caller.person().isPresent() || playback.filter(Playback::hasAnswers).isPresent();
    }

    public Model recording(Model model) {
      return take.map(own -> own.around(model, () -> recorder.orElseThrow().replied(own, caller)))
          .orElse(model);
    }

    /** {@code adopt} puts a recorded summary in the place of the messages that it covers. */
    public Model replaying(Model live, Consumer<Event.Summarised> adopt) {
      return playback.map(own -> own.before(live, adopt)).orElse(live);
    }

    /** The context in which results and the user's answers are recorded and replayed too. */
    public RunContext context() {
      RunContext replayed = playback.map(own -> own.within(caller)).orElse(caller);
      return take.map(
              own ->
                  own.within(replayed, place -> playback.flatMap(from -> from.resultSeen(place))))
          .orElse(replayed);
    }
  }
}
