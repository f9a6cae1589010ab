package dev.iagent.tool.knowledge;

import dev.iagent.agent.Embedder;
import dev.iagent.agent.Event;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Tool;
import dev.iagent.tool.knowledge.Index.Unembedded;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The documents of one workspace, and the tool that searches them. */
public final class Knowledge {
  public static final String TOOL_NAME = SearchKnowledgeTool.NAME;

  private static final int BATCH = 100;
  private static final int MAX_NAMED = 3;

  private final Path stateFolder;
  private final Secrets secrets;
  private final Embedder embedder;
  // An index may be a stranger's, and name any file. Only those in these places are read unasked.
  private final Set<Path> allowed = ConcurrentHashMap.newKeySet();

  /** {@code folder} is the notebook's. */
  public Knowledge(Path stateFolder, Path folder, Secrets secrets, Embedder embedder) {
    this.stateFolder = stateFolder;
    this.secrets = secrets;
    this.embedder = embedder;
    allowed.addAll(List.of(Workspace.real(folder), Workspace.real(stateFolder.resolveSibling(""))));
  }

  public List<Tool> tools() {
    return Files.exists(stateFolder.resolve(Index.FILE_NAME))
        ? List.of(new SearchKnowledgeTool(this::search))
        : List.of();
  }

  /** Indexes what is new or changed, and drops what is gone. An interrupt keeps what was done. */
  public Update.Report add(
      List<Source> named, Consumer<Update.Progress> progress, Cancellation cancellation) {
    List<Source> real = named.stream().map(Source::real).toList();
    real.forEach(source -> allowed.add(source.path()));
    return new Update(stateFolder, secrets, cancellation).run(real, progress);
  }

  /**
   * Computes the vectors that passages lack, if an embedding model is set. An interrupt keeps what
   * was done.
   */
  public synchronized void embedPassages(RunContext context) {
    Optional<String> model = embedder.model();
    if (model.isEmpty()) {
      return;
    }
    var index = new Index(stateFolder, context.cancellation());
    Set<Unembedded> wanted = new LinkedHashSet<>(index.toEmbed(model.get(), false));
    if (embedder.isRecording()) {
      index.toEmbed(model.get(), true).stream()
          .filter(passage -> embedder.isUnrecorded(passage.text()))
          .forEach(wanted::add);
    }
    List<Unembedded> passages = List.copyOf(wanted);
    for (int start = 0; start < passages.size(); start += BATCH) {
      if (passages.size() > BATCH) {
        Text progress = Text.of("Embedding passage {#0} of {#1}…", start + 1, passages.size());
        context.emit(new Event.Progress(progress, /* over= */ false));
      }
      List<Unembedded> batch = passages.subList(start, Math.min(passages.size(), start + BATCH));
      List<String> texts = batch.stream().map(Unembedded::text).toList();
      index.putVectors(model.get(), batch, embedder.embed(texts, context));
    }
  }

  /**
   * Searches the documents as they are now. If the query cannot be embedded, only its words are
   * matched.
   */
  List<String> search(String query, int limit, RunContext context) {
    refresh(context);
    var index = new Index(stateFolder, context.cancellation());
    if (embedder.model().isPresent() && !query.isBlank()) {
      try {
        embedPassages(context);
        return index.search(query, embedder.embed(List.of(query), context).get(0), limit);
      } catch (IagentException e) {
        context.cancellation().throwIfCancelled();
        context.notice("Searched by words alone. {0}", e.text());
      }
    }
    return index.search(query, null, limit);
  }

  private synchronized void refresh(RunContext context) {
    List<Source> changed = new ArrayList<>();
    List<String> gone = new ArrayList<>();
    int outside = 0;
    for (IndexedDocument document : documents(context.cancellation())) {
      Source source = document.source();
      if (!Files.exists(source.path())) {
        changed.add(source);
        gone.add("`" + source.name() + "`");
      } else if (Update.isOutdated(document)) {
        if (allowed.stream().anyMatch(Workspace.real(source.path())::startsWith)) {
          changed.add(source);
        } else if (++outside <= MAX_NAMED) {
          context.notice(
              "`{0}` has changed, and is outside this folder. Add it again with `%knowledge add`.",
              source.name());
        }
      }
    }
    if (!changed.isEmpty()) {
      var update = new Update(stateFolder, secrets, context.cancellation());
      update.run(changed, unseen -> {}).faults().forEach(context::notice);
    }
    if (!gone.isEmpty()) {
      context.notice(
          "No longer there, and so taken out of the index: {0}.", Text.someOf(gone, MAX_NAMED));
    }
  }

  /** In the order of their names. */
  public List<IndexedDocument> documents(Cancellation cancellation) {
    return new Index(stateFolder, cancellation).documents();
  }

  /** Takes files and folders out of the index, and says how many documents that was. */
  public int remove(List<Source> named, Cancellation cancellation) {
    List<IndexedDocument> all = documents(cancellation);
    Set<IndexedDocument> gone = new LinkedHashSet<>();
    for (Source source : named) {
      Path path = source.real().path();
      List<IndexedDocument> within =
          all.stream()
              .filter(
                  each ->
                      each.source().path().startsWith(path)
                          || each.source().name().equals(source.name()))
              .toList();
      if (within.isEmpty()) {
        throw new IagentException(
            "{0} is not in the index.", "%knowledge lists what is.", source.name());
      }
      gone.addAll(within);
    }
    new Index(stateFolder, cancellation).remove(gone);
    return gone.size();
  }
}
