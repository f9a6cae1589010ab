package dev.iagent.tool.knowledge;

import dev.iagent.agent.Embedder;
import dev.iagent.agent.Event;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Tool;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Secrets;
import dev.iagent.util.Texts;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The documents of one workspace, and the tool that searches them. */
public final class Knowledge {
  public static final String TOOL_NAME = SearchKnowledgeTool.NAME;

  private static final int BATCH = 100;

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
    named.forEach(source -> allowed.add(source.real().path()));
    return new Update(new Index(stateFolder), secrets, cancellation)
        .run(named.stream().map(Source::real).toList(), progress);
  }

  /**
   * Gives the passages that lack one a vector, if there is a model for that. An interrupt keeps
   * what was done.
   */
  public synchronized void embedPassages(RunContext context) {
    Optional<String> model = embedder.model();
    if (model.isEmpty()) {
      return;
    }
    var index = new Index(stateFolder);
    Set<Index.Text> wanted =
        new LinkedHashSet<>(index.toEmbed(model.get(), false, context.cancellation()));
    if (embedder.isRecording()) {
      index.toEmbed(model.get(), true, context.cancellation()).stream()
          .filter(passage -> embedder.isUnrecorded(passage.text()))
          .forEach(wanted::add);
    }
    List<Index.Text> passages = List.copyOf(wanted);
    for (int start = 0; start < passages.size(); start += BATCH) {
      if (passages.size() > BATCH) {
        context.emit(
            new Event.Progress(
                "Embedding passage "
                    + Texts.number(start + 1)
                    + " of "
                    + Texts.number(passages.size())
                    + "…",
                /* over= */ false));
      }
      List<Index.Text> batch = passages.subList(start, Math.min(passages.size(), start + BATCH));
      index.putVectors(
          model.get(),
          batch,
          embedder.embed(batch.stream().map(Index.Text::text).toList(), context),
          context.cancellation());
    }
  }

  /** Searches the documents as they are now. If meaning cannot be had, words alone count. */
  List<Index.Hit> search(String query, int limit, RunContext context) {
    refresh(context);
    var index = new Index(stateFolder);
    if (embedder.model().isPresent() && !query.isBlank()) {
      try {
        embedPassages(context);
        return index.search(
            query, embedder.embed(List.of(query), context).get(0), limit, context.cancellation());
      } catch (IagentException e) {
        context.cancellation().throwIfCancelled();
        context.notice("Searched by words alone. " + e.getMessage());
      }
    }
    return index.search(query, limit, context.cancellation());
  }

  private synchronized void refresh(RunContext context) {
    Map<Boolean, List<Source>> changed =
        documents(context.cancellation()).stream()
            .filter(Update::isOutdated)
            .map(IndexedDocument::source)
            .collect(
                Collectors.partitioningBy(
                    source ->
                        !Files.exists(source.path())
                            || allowed.stream()
                                .anyMatch(Workspace.real(source.path())::startsWith)));
    changed.getOrDefault(false, List.of()).stream()
        .limit(3)
        .forEach(
            source ->
                context.notice(
                    "`"
                        + source.name()
                        + "` has changed, and is outside this folder. Add it again with `%knowledge add`."));
    List<Source> readable = changed.getOrDefault(true, List.of());
    if (!readable.isEmpty()) {
      new Update(new Index(stateFolder), secrets, context.cancellation())
          .run(readable, unseen -> {})
          .faults()
          .forEach(context::notice);
      List<String> gone =
          readable.stream()
              .filter(source -> !Files.exists(source.path()))
              .map(source -> "`" + source.name() + "`")
              .toList();
      if (!gone.isEmpty()) {
        context.notice(
            "No longer there, and so taken out of the index: " + Texts.someOf(gone, 3) + ".");
      }
    }
  }

  /** In the order of their names. */
  public List<IndexedDocument> documents(Cancellation cancellation) {
    return new Index(stateFolder).documents(cancellation);
  }

  /** Takes files and folders out of the index, and says how many documents that was. */
  public int remove(List<Source> named, Cancellation cancellation) {
    List<IndexedDocument> all = documents(cancellation);
    List<IndexedDocument> gone =
        named.stream().flatMap(source -> within(source, all).stream()).distinct().toList();
    new Index(stateFolder).remove(gone, cancellation);
    return gone.size();
  }

  private static List<IndexedDocument> within(Source named, List<IndexedDocument> all) {
    Path path = named.real().path();
    List<IndexedDocument> found =
        all.stream()
            .filter(
                each ->
                    each.source().path().startsWith(path)
                        || each.source().name().equals(named.name()))
            .toList();
    if (found.isEmpty()) {
      throw new IagentException(
          named.name() + " is not in the index.", "%knowledge lists what is.");
    }
    return found;
  }
}
