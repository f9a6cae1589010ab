package dev.iagent.session;

import dev.iagent.agent.Embedder;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Totals;
import dev.iagent.model.http.Endpoint;
import dev.iagent.model.http.HttpEmbedder;
import dev.iagent.model.http.ModelClient;
import dev.iagent.model.local.LocalEmbedder;
import dev.iagent.model.local.ModelFiles;
import dev.iagent.model.replay.Recordings;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.interpreters.MavenLibraries;
import dev.iagent.util.IagentException;
import dev.iagent.util.Stopwatch;
import dev.iagent.util.Texts;
import dev.iagent.util.net.Network;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The notebook's embedding model, behind its recordings. */
public final class Embeddings implements Embedder {
  private static final int BATCH = 10; // The most that some providers take.
  private static final int MAX_TEXTS = 100_000;

  private final Settings settings;
  private final Network network;
  private final Recordings recordings;
  private final Ledger ledger;
  private final LocalEmbedder local = new LocalEmbedder();

  Embeddings(Settings settings, Network network, Recordings recordings, Ledger ledger) {
    this.settings = settings;
    this.network = network;
    this.recordings = recordings;
    this.ledger = ledger;
  }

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
      return NONE.embed(given, context);
    }
    String model = model().orElseThrow();
    if (given.size() > MAX_TEXTS || given.stream().anyMatch(String::isBlank)) {
      throw new IagentException(
          "One of the texts is empty, or there are over " + Texts.number(MAX_TEXTS) + ".",
          "Leave some out.");
    }
    List<String> texts = given.stream().map(settings.secrets()::mask).toList();
    Map<String, float[]> vectors = new LinkedHashMap<>();
    texts.forEach(
        text -> recordings.embedding(model, text).ifPresent(vector -> vectors.put(text, vector)));
    List<String> missing =
        texts.stream().distinct().filter(text -> !vectors.containsKey(text)).toList();
    if (!missing.isEmpty() && !settings.text(Setting.EMBEDDING_MODEL).equals(Optional.of(model))) {
      goLive(model, missing.get(0), context);
    }
    for (int start = 0; start < missing.size(); start += BATCH) {
      context.cancellation().throwIfCancelled();
      List<String> batch = missing.subList(start, Math.min(missing.size(), start + BATCH));
      List<float[]> made = live(model, batch, context);
      IntStream.range(0, batch.size()).forEach(i -> vectors.put(batch.get(i), made.get(i)));
    }
    recordings.keepEmbeddings(model, vectors);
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

  /** A recording alone never makes the kernel download or pay for a model. */
  private void goLive(String model, String text, RunContext context) {
    String problem = "The recording has no embedding of “" + Texts.cutEnd(text, 60) + "”.";
    if (model.equalsIgnoreCase("local") && context.person().isPresent()) {
      context.notice(problem);
      if (context
          .person()
          .agrees(
              "Embed it with a small model on this computer, which may be downloaded first? [y/N]: ")) {
        settings.set(Setting.EMBEDDING_MODEL, model);
        return;
      }
    }
    throw new IagentException(
        problem, "Use the recorded words, or run %config embedding_model=" + model + ".");
  }

  private List<Path> fetch(String library, RunContext context) {
    try {
      return new MavenLibraries(settings.file("~"), Interpreters.libraries(settings))
          .fetch(List.of(library), context.cancellation());
    } catch (NoClassDefFoundError e) {
      throw new IagentException(
          "The local embedding model is fetched by Maven's resolver, which this program lacks.",
          "Depend on eu.maveniverse.maven.mima.runtime:standalone-static, or name another model.");
    }
  }

  private List<float[]> live(String model, List<String> texts, RunContext context) {
    if (model.equalsIgnoreCase("local")) {

      return local.embed(
          texts,
          new ModelFiles(settings::variable, settings::file, network),
          runtime -> fetch(runtime, context),
          context);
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
    return made.vectors();
  }
}
