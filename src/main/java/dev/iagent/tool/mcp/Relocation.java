package dev.iagent.tool.mcp;

import dev.iagent.tool.mcp.Target.Program;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FullPaths;
import dev.iagent.workspace.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Points a server at a copy of the workspace, wherever it is given a path into the real one. */
public record Relocation(Path workspace, Path copy) {
  public static final Relocation NONE = new Relocation(Path.of(""), Path.of(""));

  // A path may be a whole argument, an option's value, or one word of a list, a URL or a script.
  private static final Pattern WHOLE = Pattern.compile("(?s)^(-[\\w-]++=)?+(.+)");
  private static final Pattern WORD =
      Pattern.compile("(sqlite[\\w+]*+:///)?+([^\\s=:,;'\"&|<>()]++)");

  Program move(Program program, String userHome) {
    if (workspace.equals(copy)) {
      return program;
    }
    Path folder = program.folder();
    UnaryOperator<String> move =
        text ->
            replacePaths(
                new FullPaths(workspace, copy).moveIn(text), path -> moved(path, folder, userHome));
    List<String> argv = new ArrayList<>(program.argv());
    for (int i = 0; i < argv.size(); i++) {
      boolean isName = i == 0 ? !argv.get(0).contains("/") : argv.get(i - 1).equals("-m");
      argv.set(i, isName ? argv.get(i) : move.apply(argv.get(i)));
    }
    var env = new LinkedHashMap<>(program.env());
    env.replaceAll((name, value) -> move.apply(value));
    return new Program(argv, folder.startsWith(workspace) ? inCopy(folder) : folder, env);
  }

  /** A folder that a program is given and that holds the workspace, for which no copy can stand. */
  static Optional<Path> folderAbove(Path workspace, Program program, String userHome) {
    List<String> given = new ArrayList<>(program.argv());
    program.env().entrySet().stream()
        .filter(variable -> !Program.isBasic(variable.getKey()))
        .forEach(variable -> given.add(variable.getValue()));
    return given.stream()
        .flatMap(
            text -> List.of(WHOLE, WORD).stream().flatMap(form -> form.matcher(text).results()))
        .flatMap(found -> resolve(found.group(2), program.folder(), userHome).stream())
        .map(Workspace::real)
        .filter(path -> workspace.startsWith(path) && !workspace.equals(path))
        .findFirst();
  }

  private static String replacePaths(String text, UnaryOperator<String> move) {
    String whole = replace(WHOLE, text, move);
    return whole.equals(text) ? replace(WORD, text, move) : whole;
  }

  private static String replace(Pattern form, String text, UnaryOperator<String> move) {
    return form.matcher(text)
        .replaceAll(found -> "$1" + Matcher.quoteReplacement(move.apply(found.group(2))));
  }

  private String moved(String written, Path folder, String userHome) {
    Path path = resolve(written, folder, userHome).orElse(null);
    boolean movesWithFolder = folder.startsWith(workspace) && !written.matches("(?s)[/~].*");
    if (path == null || (movesWithFolder && !written.matches("(\\S*/)?\\.\\.(/.*)?"))) {
      return written;
    }
    Path target = path.startsWith(workspace) ? path : Workspace.real(path);
    if (target.startsWith(workspace)) {
      return FileNames.text(inCopy(target));
    }
    // Seen from the copy, ".." is another folder.
    return movesWithFolder ? FileNames.text(path) : written;
  }

  private Path inCopy(Path path) {
    return copy.resolve(workspace.relativize(path));
  }

  private static Optional<Path> resolve(String written, Path folder, String userHome) {
    return ServerLaunch.in(
        folder, written.replaceFirst("^~(?=/|$)", Matcher.quoteReplacement(userHome)));
  }
}
