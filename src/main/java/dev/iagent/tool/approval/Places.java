package dev.iagent.tool.approval;

import dev.iagent.util.Template;
import dev.iagent.util.Text;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Judges paths by their text, as a command would name them from the workspace.
 *
 * @param toCopy where a path leads, if the workspace is a copy that stands in for another
 */
record Places(Path workspace, UnaryOperator<Path> toCopy, Path userHome) {
  private static final Set<String> SETTINGS_FILES =
      Set.of(".env", "iagent.yaml", "config.yaml", "mcp.json");
  private static final Pattern HOME = Pattern.compile("^(~|\\$HOME|\\$\\{HOME})(?=/|$)");
  private static final Pattern HARMLESS =
      Pattern.compile("/dev/(null|std\\w+|tty|fd/\\d+)|/tmp/.+");
  private static final Pattern DISK = Pattern.compile("/dev/(sd|hd|vd|xvd|nvme|mmcblk|r?disk).*");

  Optional<Hazard> ofWriting(String word) {
    Path path = toCopy.apply(resolve(word));
    if (DISK.matcher(path.toString()).matches()) {
      return Hazard.ruinous("writes over a disk");
    }
    if (!path.startsWith(workspace)) {
      boolean harmless = HARMLESS.matcher(path.toString()).matches() && !path.startsWith(userHome);
      return harmless ? Optional.empty() : Hazard.risky("writes outside the workspace");
    }
    String inside = workspace.relativize(path).toString().replace('\\', '/');
    if (inside.matches("(?is)(.*/)?\\.git(/.*)?")) {
      return Hazard.risky("changes git's own files");
    }
    return SETTINGS_FILES.contains(inside.toLowerCase(Locale.ROOT))
        ? Hazard.risky("changes iagent's own settings")
        : Optional.empty();
  }

  boolean isInside(String word) {
    return toCopy.apply(resolve(word)).startsWith(workspace);
  }

  /** The root, a folder directly in it, or the user's home or a folder that holds it. */
  boolean isVital(String word) {
    Path path = resolve(word.replaceFirst("(^|/)\\.?\\*$", "$1."));
    return path.getNameCount() <= 1 || userHome.startsWith(path);
  }

  private Path resolve(String word) {
    try {
      String home = Matcher.quoteReplacement(userHome.toString());
      return workspace.resolve(HOME.matcher(word).replaceFirst(home)).normalize();
    } catch (InvalidPathException e) {
      return workspace.resolve("unnamed");
    }
  }

  /**
   * Why a call should be asked about.
   *
   * @param reason completes "It …"
   * @param ruinous whether even the user's own command should be asked about
   */
  record Hazard(Text reason, boolean ruinous) {
    static Optional<Hazard> risky(@Template String reason) {
      return Optional.of(new Hazard(Text.of(reason), false));
    }

    static Optional<Hazard> ruinous(@Template String reason) {
      return Optional.of(new Hazard(Text.of(reason), true));
    }

    /** Joins several risks into one, so that "always" for one of them does not allow the others. */
    static Optional<Hazard> all(Stream<Optional<Hazard>> risks) {
      return risks
          .flatMap(Optional::stream)
          .distinct()
          .reduce(
              (a, b) ->
                  new Hazard(Text.of("{0} and {1}", a.reason, b.reason), a.ruinous || b.ruinous));
    }
  }
}
