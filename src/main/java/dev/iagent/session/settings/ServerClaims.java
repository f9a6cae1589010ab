package dev.iagent.session.settings;

import dev.iagent.tool.mcp.ServerLaunch;
import dev.iagent.util.Credentials;
import dev.iagent.util.Hashes;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.workspace.FileNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the MCP servers that need consent, because a file that the user may not have read names
 * them.
 *
 * @param launches gives those that a list would start
 */
public record ServerClaims(Settings settings, Function<Path, List<ServerLaunch>> launches) {
  private static final int MAX_OUTSIDE_BYTES = 1_000_000;

  public List<Claim> in(Path list) {
    return launches.apply(list).stream().flatMap(launch -> of(list, launch).stream()).toList();
  }

  /** Empty for the user's own list, unless it runs the folder's script or reads its variable. */
  public Optional<Claim> of(Path list, ServerLaunch launch) {
    List<Path> variables =
        launch.variables().stream()
            .flatMap(name -> settings.current().holderOf(name).stream())
            .filter(layer -> layer.owner == Layer.Owner.FOLDER)
            .flatMap(layer -> layer.file.stream())
            .toList();
    List<Path> files =
        Stream.of(List.of(list), launch.files(), variables).flatMap(List::stream).toList();
    boolean isUsers =
        isNamedByUser(list) && variables.isEmpty() && files.stream().noneMatch(this::isFolders);
    if (isUsers || settings.trustStore().isVouchedFor(list)) {
      return Optional.empty();
    }
    List<String> inVersion1 = List.of(content(launch, file -> false));
    String content = content(launch, settings.places::holds);
    return Optional.of(new Claim(wish(list, launch), content, inVersion1, files, true));
  }

  /** Whether the user's own file, or their environment, names the list. */
  private boolean isNamedByUser(Path list) {
    Optional<Layer> naming = settings.current().winner(Setting.MCP_CONFIG);
    return list.equals(settings.mcpConfig())
        && !settings.setInNotebook(Setting.MCP_CONFIG)
        && naming.filter(layer -> layer.owner == Layer.Owner.USER).isPresent();
  }

  private boolean isFolders(Path file) {
    return Files.exists(file)
        && (file.startsWith(settings.folder()) || settings.places.holds(file));
  }

  private Text wish(Path list, ServerLaunch launch) {
    boolean getsKey = launch.variables().stream().anyMatch(Credentials::isSecretName);
    boolean alwaysAsks = settings.text(Setting.APPROVAL).equals(Optional.of("always"));
    return Text.of(
            launch.isProgram() ? "{0} runs {1} outside the sandbox." : "{0} connects to {1}.",
            FileNames.name(list),
            launch.shown())
        .then(Text.of(getsKey ? "It is given a key." : ""))
        .then(Text.of(launch.skipsApproval() && alwaysAsks ? "Its tools skip approval." : ""));
  }

  /** A large program outside the folder, such as node, is known by its size and time. */
  private static String content(ServerLaunch launch, Predicate<Path> isReadAtAnySize) {
    return launch.values()
        + "\n"
        + Hashes.sha256(
            launch.files().stream()
                .map(file -> file + " " + fingerprint(file, isReadAtAnySize.test(file)))
                .sorted()
                .collect(Collectors.joining("\n")));
  }

  private static String fingerprint(Path file, boolean atAnySize) {
    long size = file.toFile().length();
    return Files.isRegularFile(file)
            && Files.isReadable(file)
            && (atAnySize || size <= MAX_OUTSIDE_BYTES)
        ? Io.get(Text.of("read {0}", file), () -> Hashes.sha256(file))
        : size + " " + file.toFile().lastModified();
  }
}
