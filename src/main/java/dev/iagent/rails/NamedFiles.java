package dev.iagent.rails;

import dev.iagent.core.IagentException;
import dev.iagent.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files that a task speaks of. */
final class NamedFiles {
  private static final int MOST = 20;
  private static final Pattern NAME =
      Pattern.compile("(?<![\\w./~:\\\\-])(?>\\w[\\w-]*+/)*+\\w[\\w-]*+(?:\\.[A-Za-z]\\w{0,7}+)++");

  private NamedFiles() {}

  /** Those that exist, and the words that look like a file's name. */
  static List<String> in(String task, Workspace workspace) {
    // Chinese puts no space around a name, so only the folder can say where one starts.
    Stream<String> existing =
        workspace.listing().files().stream().filter(name -> mentions(task, name));
    return Stream.concat(existing, NAME.matcher(task).results().map(MatchResult::group))
        .distinct()
        .limit(MOST)
        .toList();
  }

  /** Empty if there is no such file in the workspace. */
  static OptionalLong size(String name, Workspace workspace) {
    try {
      Path file = workspace.resolve(name);
      return Files.isRegularFile(file) ? OptionalLong.of(Files.size(file)) : OptionalLong.empty();
    } catch (IagentException | IOException e) {
      return OptionalLong.empty();
    }
  }

  private static boolean mentions(String task, String name) {
    return task.contains(name)
        && Pattern.compile("(?<![\\w./-])" + Pattern.quote(name) + "(?![\\w/-]|\\.\\w)")
            .matcher(task)
            .find();
  }
}
