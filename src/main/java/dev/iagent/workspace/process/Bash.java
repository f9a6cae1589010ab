package dev.iagent.workspace.process;

import dev.iagent.core.IagentException;
import java.io.File;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Where bash is, and how to hand it text. */
final class Bash {
  private static final boolean WINDOWS = File.separatorChar == '\\';

  private Bash() {}

  static String find(Map<String, String> environment) {
    return (WINDOWS ? gitBashPlaces() : unixPlaces(environment))
        .filter(file -> file.isAbsolute() && file.isFile() && file.canExecute())
        .map(File::getPath)
        .findFirst()
        .orElseThrow(
            () ->
                new IagentException(
                    "Commands need bash, which was not found.",
                    WINDOWS ? "Install Git for Windows, which has it." : "Install bash."));
  }

  /** One word that means exactly {@code text}. */
  static String quote(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }

  private static Stream<File> unixPlaces(Map<String, String> environment) {
    return folders(environment.getOrDefault("PATH", "") + ":/bin:/usr/bin")
        .map(folder -> new File(folder, "bash"));
  }

  // The bash.exe on PATH starts WSL, which sees other paths. Git's is found beside git.exe.
  private static Stream<File> gitBashPlaces() {
    Stream<File> besideGit =
        folders(Objects.requireNonNullElse(System.getenv("PATH"), ""))
            .filter(folder -> new File(folder, "git.exe").isFile())
            .map(folder -> new File(folder, "../bin/bash.exe"));
    return Stream.concat(
        besideGit, Stream.of(new File(System.getenv("ProgramFiles"), "Git/bin/bash.exe")));
  }

  private static Stream<String> folders(String searchPath) {
    return Arrays.stream(searchPath.split(File.pathSeparator));
  }
}
