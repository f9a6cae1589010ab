package dev.iagent.tool.knowledge;

import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Gathers the documents in the files and folders that a user named. */
final class Finder implements FileTree.Visitor {
  private static final int MAX_FILES = 10_000;
  private static final int MAX_ENTRIES = 200_000;
  private static final Set<String> VENDORED =
      Set.of("node_modules", "site-packages", "__pycache__", "vendor", "venv");

  private final Consumer<String> leftOut;
  private final Consumer<Text> faults;
  private final Cancellation cancellation;
  private final Map<Path, Source> files = new LinkedHashMap<>();
  private final Map<Path, Source> folders = new HashMap<>();
  private int entries;

  /** {@code leftOut} is told of links, and of files of other kinds. */
  Finder(Consumer<String> leftOut, Consumer<Text> faults, Cancellation cancellation) {
    this.leftOut = leftOut;
    this.faults = faults;
    this.cancellation = cancellation;
  }

  /** A file that is named is taken whatever its extension. */
  List<Source> find(List<Source> sources) {
    for (Source named : sources) {
      if (Files.isDirectory(named.path())) {
        folders.put(named.path(), named);
        Io.run(Text.of("read {0}", named.name()), () -> FileTree.walk(named.path(), this));
      } else if (Files.isRegularFile(named.path())) {
        files.putIfAbsent(named.path(), named);
      } else if (Files.exists(named.path())) {
        leftOut.accept(named.name());
      }
    }
    return List.copyOf(files.values());
  }

  @Override
  public void failed(Path path, IOException failure) {
    faults.accept(
        IagentException.couldNot(Text.of("read {0}", sourceOf(path).name()), failure).text());
  }

  @Override
  public boolean visit(Path path, BasicFileAttributes attributes) {
    cancellation.throwIfCancelled();
    Source entry = sourceOf(path);
    if (FileNames.name(path).startsWith(".")) {
      return false;
    }
    if (attributes.isDirectory()) {
      folders.put(path, entry);
    } else if (attributes.isRegularFile() && DocumentReader.knows(entry)) {
      files.putIfAbsent(path, entry);
    } else {
      leftOut.accept(entry.name());
    }
    if (++entries > MAX_ENTRIES || files.size() > MAX_FILES) {
      throw new IagentException(
          "That is over {#0} document(s), or {#1} file(s) in all.",
          "Add smaller folders, one at a time.",
          MAX_FILES,
          MAX_ENTRIES);
    }
    return !VENDORED.contains(FileNames.name(path)) && !Files.exists(path.resolve("pyvenv.cfg"));
  }

  private Source sourceOf(Path path) {
    return Objects.requireNonNull(folders.get(path.getParent())).child(path);
  }
}
