package dev.iagent.workspace.process;

import dev.iagent.util.Text;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Explains an error that the sandbox caused. A program itself reports only the system's message.
 */
final class SandboxErrors {
  private static final Pattern NO_NETWORK =
      Pattern.compile(
          "Network is unreachable|Temporary failure in name resolution|Could not resolve host|UnknownHostException");
  private static final Pattern PATH =
      Pattern.compile("(?<=')/[^']+(?=')|(?<![\\w.'])/[^\\s:'\"()]+");
  private static final int MAX_LOOKED_AT = 5;

  private SandboxErrors() {}

  /** The cause and the cure. {@code isHidden} says whether a path is there only outside. */
  static Optional<Text> explain(String output, boolean network, Predicate<Path> isHidden) {
    if (output.contains("Read-only file system")) {
      return Optional.of(
          Text.of(
              "The sandbox lets code write only in the workspace. Write there, choose another folder with `%workspace`, or run `%config sandbox=off`."));
    }
    if (!network && NO_NETWORK.matcher(output).find()) {
      return Optional.of(
          Text.of("The sandbox has no network. To give it one, run `%config network=on`."));
    }
    return output
        .lines()
        .filter(line -> line.contains("No such file") || line.contains("NoSuchFileException"))
        .flatMap(line -> PATH.matcher(line).results().map(MatchResult::group))
        .filter(path -> path.chars().noneMatch(Character::isISOControl))
        .distinct()
        .limit(MAX_LOOKED_AT)
        .filter(path -> UserPlaces.absolute(path).anyMatch(isHidden))
        .findFirst()
        .map(
            path ->
                Text.of(
                    "The sandbox hides `{0}`. Copy it into the workspace, or run `%config sandbox=off`.",
                    path));
  }
}
