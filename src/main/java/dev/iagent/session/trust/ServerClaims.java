package dev.iagent.session.trust;

import dev.iagent.session.settings.Claim;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.mcp.ServerLaunch;
import dev.iagent.util.Credentials;
import dev.iagent.util.Hashes;
import dev.iagent.util.Io;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the MCP servers that would start on the word of a file that the user has not seen.
 *
 * @param launches gives those that a list would start
 */
record ServerClaims(Settings settings, Function<Path, List<ServerLaunch>> launches) {
  private static final int MAX_OUTSIDE_BYTES = 1_000_000;

  List<Claim> in(Path list) {
    return launches.apply(list).stream().flatMap(launch -> of(list, launch).stream()).toList();
  }

  /** Empty for the user's own list, unless it runs the folder's script or reads its variable. */
  Optional<Claim> of(Path list, ServerLaunch launch) {
    List<Path> variables =
        launch.variables().stream().flatMap(name -> settings.foldersFileOf(name).stream()).toList();
    List<Path> files =
        Stream.of(List.of(list), launch.files(), variables).flatMap(List::stream).toList();
    boolean isUsers =
        list.equals(settings.mcpConfig())
            && settings.isMcpConfigUsers()
            && variables.isEmpty()
            && files.stream()
                .noneMatch(
                    file ->
                        Files.exists(file)
                            && (file.startsWith(settings.folder()) || isInFolder(file)));
    if (isUsers || settings.isVouchedFor(list)) {
      return Optional.empty();
    }
    String wish =
        (launch.isProgram() ? "`%s` runs `%s` outside the sandbox." : "`%s` connects to `%s`.")
                .formatted(FileNames.name(list), launch.shown())
            + (launch.variables().stream().anyMatch(Credentials::isSecretName)
                ? " It is given a key."
                : "")
            + (launch.skipsApproval()
                    && settings.text(Setting.APPROVAL).equals(Optional.of("always"))
                ? " Its tools skip approval."
                : "");
    return Optional.of(
        new Claim(
            wish,
            content(launch, this::isInFolder),
            List.of(content(launch, file -> false)),
            files,
            true));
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
        ? Io.get("read " + file, () -> Hashes.sha256(file))
        : size + " " + file.toFile().lastModified();
  }

  private boolean isInFolder(Path file) {
    return Workspace.real(file).startsWith(Workspace.real(settings.folder()));
  }
}
