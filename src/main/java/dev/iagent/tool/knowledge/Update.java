package dev.iagent.tool.knowledge;

import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** One pass that brings the index up to date with some files and folders. */
public final class Update {
  /** The file that is being read, counting from 1. */
  public record Progress(int number, int total, String name) {}

  /**
   * What was done.
   *
   * @param leftOut the names of links, and of files of other kinds
   * @param faults why each unreadable file is so, and what was assumed of others
   */
  public record Report(
      int indexed, int unchanged, int dropped, List<String> leftOut, List<Text> faults) {}

  private final Index index;
  private final DocumentReader reader;
  private final Cancellation cancellation;
  private final Map<Path, IndexedDocument> known = new HashMap<>();
  private final Set<IndexedDocument> stale = new LinkedHashSet<>();
  private final List<Text> faults = new ArrayList<>();
  private int indexed;
  private int unchanged;

  Update(Path stateFolder, Secrets secrets, Cancellation cancellation) {
    this.index = new Index(stateFolder, cancellation);
    this.reader = new DocumentReader(secrets, cancellation);
    this.cancellation = cancellation;
  }

  Report run(List<Source> named, Consumer<Progress> progress) {
    index.documents().forEach(document -> known.put(document.source().path(), document));
    named.forEach(this::noteDeleted);
    List<String> leftOut = new ArrayList<>();
    List<Source> files = new Finder(leftOut::add, faults::add, cancellation).find(named);
    for (int i = 0; i < files.size(); i++) {
      cancellation.throwIfCancelled();
      progress.accept(new Progress(i + 1, files.size(), files.get(i).name()));
      refresh(files.get(i));
    }
    index.remove(stale);
    return new Report(indexed, unchanged, stale.size(), leftOut, faults);
  }

  private void noteDeleted(Source source) {
    List<IndexedDocument> deleted =
        known.values().stream()
            .filter(document -> document.source().path().startsWith(source.path()))
            .filter(document -> !Files.isRegularFile(document.source().path()))
            .toList();
    if (deleted.isEmpty() && !Files.exists(source.path())) {
      throw new IagentException(
          "There is no file or folder {0}.",
          "Paths start from the notebook's folder, and one with spaces needs quotes.",
          source.name());
    }
    stale.addAll(deleted);
  }

  private void refresh(Source file) {
    IndexedDocument before = known.get(file.path());
    String stamp;
    List<Passage> passages;
    try {
      stamp = stamp(file);
      if (before != null && before.stamp().equals(stamp) && before.source().equals(file)) {
        unchanged++;
        return;
      }
      passages = reader.read(file, faults::add);
    } catch (IagentException e) {
      cancellation.throwIfCancelled();
      faults.add(e.text());
      Optional.ofNullable(before).ifPresent(stale::add);
      return;
    }
    index.put(file, stamp, passages);
    indexed++;
  }

  static boolean isOutdated(IndexedDocument document) {
    return !Files.isRegularFile(document.source().path())
        || !stamp(document.source()).equals(document.stamp());
  }

  private static String stamp(Source file) {
    Path path = file.path();
    return Io.get(
        Text.of("read {0}", file.name()),
        () ->
            Files.size(path)
                + " "
                + Files.getLastModifiedTime(path)
                + DocumentReader.edition(file));
  }
}
