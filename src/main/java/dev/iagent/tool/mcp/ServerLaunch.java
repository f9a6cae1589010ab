package dev.iagent.tool.mcp;

import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What starting a server would do, for the user to judge. Nothing is looked up again between that
 * and the start.
 *
 * @param shown its command or address, with variables filled in
 * @param values all that it is given, with variables filled in
 * @param variables the names of those variables
 * @param files the scripts that it runs and the files that configure it, which need not exist
 * @param remarks the settings of its entry that are ignored
 */
public record ServerLaunch(
    String name,
    Target target,
    String shown,
    String values,
    Set<String> variables,
    List<Path> files,
    boolean skipsApproval,
    List<Text> remarks) {
  private static final Pattern SCRIPT =
      Pattern.compile(
          "(?i).*\\.(pyw?|[mc]?[jt]s|(ba|z)?sh|rb|jar|java|php|pl|ps1|bat|cmd|lua|r|go)");
  private static final int MAX_FILES = 200;
  private static final int MAX_SCRIPT_BYTES = 1_000_000;
  private static final int MAX_PATH_LENGTH = 4096;

  public boolean isProgram() {
    return target instanceof Target.Program;
  }

  /** The scripts that a command line names, and those beside them that they mention. */
  static List<Path> scriptsOf(List<String> argv, Path folder) {
    List<Path> scripts = new ArrayList<>();
    List<String> words =
        argv.stream()
            .flatMap(word -> Stream.concat(Stream.of(word), Stream.of(word.split("[\\s=;&|'\"]+"))))
            .distinct()
            .toList();
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      if (i > 0 && words.get(i - 1).equals("-m")) {
        Stream.of(".py", "/__init__.py", "/__main__.py")
            .forEach(end -> in(folder, word.replace('.', '/') + end).ifPresent(scripts::add));
      } else if (SCRIPT.matcher(word).matches()
          || (i == 0 && word.contains("/"))
          || in(folder, word).stream().anyMatch(ServerLaunch::hasShebang)) {
        in(folder, word).ifPresent(scripts::add);
      }
    }
    for (int i = 0; i < scripts.size() && scripts.size() < MAX_FILES; i++) {
      mentionedBy(scripts.get(i)).stream()
          .filter(other -> !scripts.contains(other))
          .forEachOrdered(scripts::add);
    }
    return scripts;
  }

  private static List<Path> mentionedBy(Path script) {
    if (!SCRIPT.matcher(FileNames.name(script)).matches()) {
      return List.of();
    }
    try {
      String code = TextFiles.decode(TextFiles.bytes(script, script.toString(), MAX_SCRIPT_BYTES));
      Set<String> words = Set.copyOf(List.of(code.split("(?U)[^\\w-]+")));
      return FileTree.list(
          script.resolveSibling(""),
          other ->
              SCRIPT.matcher(FileNames.name(other)).matches()
                  && words.contains(FileNames.name(other).replaceFirst("\\.\\w+$", "")),
          MAX_FILES);
    } catch (IOException | IagentException e) {
      return List.of(); // It is missing, or a bundle that needs no neighbours.
    }
  }

  private static boolean hasShebang(Path file) {
    try {
      return Files.isRegularFile(file) && TextFiles.start(file).startsWith("#!");
    } catch (IOException e) {
      return false;
    }
  }

  /** The place that a word names, if a file can have that path. */
  static Optional<Path> in(Path folder, String word) {
    try {
      return Optional.of(word)
          .filter(path -> path.length() <= MAX_PATH_LENGTH)
          .map(path -> FileNames.resolve(folder, path).normalize());
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }
}
