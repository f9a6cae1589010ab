package dev.iagent.knowledge;

import dev.iagent.core.Cancellation;
import dev.iagent.core.IagentException;
import dev.iagent.core.Texts;
import dev.iagent.workspace.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Gathers the documents in the files and folders that a user named. */
final class Finder {
  private static final int MOST_FILES = 10_000;
  private static final int MOST_ENTRIES = 200_000;
  private static final Set<String> VENDORED =
      Set.of("node_modules", "site-packages", "__pycache__", "vendor", "venv");

  private final Cancellation cancellation;
  private final Map<Path, Source> files = new LinkedHashMap<>();
  private final List<String> leftOut = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();
  private int entries;

  Finder(Cancellation cancellation) {
    this.cancellation = cancellation;
  }

  /** A file that is named is taken whatever its extension. */
  void add(Source named) {
    if (Files.isDirectory(named.path())) {
      enter(named);
    } else if (Files.isRegularFile(named.path())) {
      files.putIfAbsent(named.path(), named);
    } else if (Files.exists(named.path())) {
      leftOut.add(named.name());
    }
  }

  List<Source> files() {
    return List.copyOf(files.values());
  }

  /** Links, and files of other kinds. */
  List<String> leftOut() {
    return leftOut;
  }

  List<String> faults() {
    return faults;
  }

  private void enter(Source folder) {
    try (Stream<Path> listing = Files.list(folder.path())) {
      listing.sorted().toList().forEach(entry -> visit(folder.child(entry)));
    } catch (IOException e) {
      faults.add(IagentException.couldNot("read " + folder.name(), e).getMessage());
    }
  }

  private void visit(Source entry) {
    cancellation.throwIfCancelled();
    Path path = entry.path();
    if (FileNames.name(path).startsWith(".")) {
      return;
    }
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      if (!VENDORED.contains(FileNames.name(path)) && !Files.exists(path.resolve("pyvenv.cfg"))) {
        enter(entry);
      }
    } else if (Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)
        && DocumentReader.knows(entry)) {
      files.putIfAbsent(path, entry);
    } else {
      leftOut.add(entry.name());
    }
    if (++entries > MOST_ENTRIES || files.size() > MOST_FILES) {
      throw new IagentException(
          "That is over %s, or %s in all."
              .formatted(Texts.count(MOST_FILES, "document"), Texts.count(MOST_ENTRIES, "file")),
          "Add smaller folders, one at a time.");
    }
  }
}
