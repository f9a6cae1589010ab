package dev.iagent.session;

import dev.iagent.agent.Embedder;
import dev.iagent.agent.Event;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Totals;
import dev.iagent.agent.Usage;
import dev.iagent.model.http.Endpoint;
import dev.iagent.model.http.HttpEmbedder;
import dev.iagent.model.http.ModelClient;
import dev.iagent.model.local.LocalEmbedder;
import dev.iagent.model.local.ModelFiles;
import dev.iagent.model.replay.Recordings;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.IagentException;
import dev.iagent.util.OptionalLibraries;
import dev.iagent.util.Stopwatch;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.util.net.Network;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The notebook's embedding model. A recording answers first, if it has the vector. */
public record Embeddings(
    Settings settings, Network network, Recordings recordings, Ledger ledger, LocalEmbedder local)
    implements Embedder {
  private static final int BATCH = 10; // The most that some providers take.
  private static final int MAX_TEXTS = 100_000;

  @Override
  public Optional<String> model() {
    return recordings
        .embeddingModel()
        .filter(any -> !settings.setInNotebook(Setting.EMBEDDING_MODEL))
        .or(() -> settings.text(Setting.EMBEDDING_MODEL));
  }

  @Override
  public List<float[]> embed(List<String> given, RunContext context) {
    if (model().isEmpty()) {
      given.forEach(recordings::requireLiveEmbedding);
      return NONE.embed(given, context);
    }
    String model = model().orElseThrow();
    if (given.size() > MAX_TEXTS || given.stream().anyMatch(String::isBlank)) {
      throw new IagentException(
          "One of the texts is empty, or there are over {#0}.", "Leave some out.", MAX_TEXTS);
    }
    List<String> texts = given.stream().map(settings.secrets()::mask).toList();
    Map<String, float[]> vectors = new LinkedHashMap<>();
    texts.forEach(
        text -> recordings.embedding(model, text).ifPresent(vector -> vectors.put(text, vector)));
    List<String> missing =
        texts.stream().distinct().filter(text -> !vectors.containsKey(text)).toList();
    missing.forEach(recordings::requireLiveEmbedding);
    if (!missing.isEmpty() && !settings.text(Setting.EMBEDDING_MODEL).equals(Optional.of(model))) {
      goLive(model, missing.get(0), context);
    }
    var stopwatch = new Stopwatch();
    long tokens = 0;
    for (int start = 0; start < missing.size(); start += BATCH) {
      context.cancellation().throwIfCancelled();
      List<String> batch = missing.subList(start, Math.min(missing.size(), start + BATCH));
      HttpEmbedder.Embedded made = live(model, batch, context);
      tokens += made.usage().input();
      IntStream.range(0, batch.size())
          .forEach(i -> vectors.put(batch.get(i), made.vectors().get(i)));
    }
    recordings.keepEmbeddings(model, vectors);
    long millis = stopwatch.elapsed().toMillis();
    context.emit(
        new Event.Embedded(
            texts.size(), model, tokens, millis, missing.isEmpty() && !texts.isEmpty()));
    return texts.stream().map(vectors::get).toList();
  }

  @Override
  public boolean isRecording() {
    return recordings.recorder().isPresent();
  }

  @Override
  public boolean isUnrecorded(String text) {
    return model()
        .filter(model -> recordings.lacksEmbedding(model, settings.secrets().mask(text)))
        .isPresent();
  }

  /** Asks before it uses a model that only the recording names, since that may download or cost. */
  private void goLive(String model, String text, RunContext context) {
    Text problem = Text.of("The recording has no embedding of “{0}”.", Texts.cutEnd(text, 60));
    if (model.equalsIgnoreCase("local") && context.person().isPresent()) {
      context.notice(problem);
      if (context
          .person()
          .agrees(
              Text.of(
                  "Embed it with a small model on this computer, which may be downloaded first? [y/N]: "))) {
        settings.set(Setting.EMBEDDING_MODEL, model);
        return;
      }
    }
    throw new IagentException(
        problem, Text.of("Use the recorded words, or run %config embedding_model={0}.", model));
  }

  private List<Path> fetch(String library, RunContext context) {
    OptionalLibraries.RESOLVER.require();
    return Interpreters.maven(settings, network).fetch(List.of(library), context.cancellation());
  }

  private HttpEmbedder.Embedded live(String model, List<String> texts, RunContext context) {
    if (model.equalsIgnoreCase("local")) {
      List<float[]> vectors =
          local.embed(
              texts,
              new ModelFiles(settings::variable, settings::file, network),
              runtime -> fetch(runtime, context),
              context);
      return new HttpEmbedder.Embedded(vectors, Usage.NONE);
    }
    settings.requireGuards();
    var stopwatch = new Stopwatch();
    HttpEmbedder.Embedded made =
        Endpoint.resolve(settings.modelOptions(model))
            .orElseThrow()
            .embedder(new ModelClient(network))
            .embed(texts, context);
    ledger.book(
        new Ledger.Account(model, false),
        new Totals(1, made.usage(), stopwatch.elapsed(), Duration.ZERO));
    return made;
  }
}
