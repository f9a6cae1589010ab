package dev.iagent.cell;

import dev.iagent.grammar.Flag;
import dev.iagent.session.Workbenches;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A magic's line, as far as the cursor.
 *
 * @param before the finished words after the magic's name
 * @param word the unfinished one
 */
record Typing(List<String> before, String word, Path folder, Workbenches workbenches) {
  private static final int MAX_FILES = 200;

  boolean follows(Flag flag) {
    return !before.isEmpty() && before.get(before.size() - 1).equals(flag.typed());
  }

  /** Files from the working folder. */
  List<String> files() {
    return files(folder, "");
  }

  List<String> filesOr(String word) {
    return Stream.concat(Stream.of(word), files().stream()).toList();
  }

  /** Files from the workspace, for a word that starts with {@code lead}, such as "path=". */
  List<String> workspaceFiles(String lead) {
    return files(workbenches.workspace().root(), lead);
  }

  private static String quoted(String path) {
    return path.contains("'") ? '"' + path + '"' : path.contains(" ") ? "'" + path + "'" : path;
  }

  private List<String> files(Path base, String lead) {
    if (!word.startsWith(lead)) {
      return List.of();
    }
    String typed = word.substring(lead.length());
    String parent = typed.substring(0, typed.lastIndexOf('/') + 1);
    String start = typed.substring(parent.length());
    try (Stream<Path> entries = Files.list(base.resolve(parent))) {
      return entries
          .map(entry -> entry.getFileName() + (Files.isDirectory(entry) ? "/" : ""))
          .filter(name -> name.startsWith(start) && name.startsWith(".") == start.startsWith("."))
          .limit(MAX_FILES)
          .sorted()
          .map(name -> lead + quoted(parent + name))
          .toList();
    } catch (IOException | InvalidPathException e) {
      return List.of();
    }
  }
}
