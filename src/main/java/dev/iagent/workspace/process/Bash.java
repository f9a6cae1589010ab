package dev.iagent.workspace.process;

import static java.util.stream.Collectors.joining;

import dev.iagent.util.IagentException;
import dev.iagent.workspace.process.SearchPath.Programs;
import java.io.File;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Where bash is, and how to hand it text. */
final class Bash {
  private static final boolean WINDOWS = File.separatorChar == '\\';

  private Bash() {}

  static String find(Programs programs) {
    Stream<File> usual = WINDOWS ? gitBashPlaces() : Stream.of(new File("/bin/bash"));
    Optional<String> onPath = WINDOWS ? Optional.empty() : programs.find("bash");
    return onPath
        .or(() -> usual.filter(SearchPath::isProgram).map(File::getPath).findFirst())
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

  static String quote(List<String> words) {
    return words.stream().map(Bash::quote).collect(joining(" "));
  }

  // The bash.exe on PATH starts WSL, which sees other paths. Git's is found beside git.exe.
  private static Stream<File> gitBashPlaces() {
    Stream<File> besideGit =
        SearchPath.of(System.getenv())
            .programs(List.of("git.exe"))
            .map(git -> new File(git.getParent(), "../bin/bash.exe"));
    return Stream.concat(
        besideGit, Stream.of(new File(System.getenv("ProgramFiles"), "Git/bin/bash.exe")));
  }
}
