package dev.iagent.front.cli;

import dev.iagent.util.IagentException;
import dev.iagent.workspace.process.SearchPath;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which of Jupyter's data folders holds the kernelspec. */
final class Destination {
  @Option(names = "--user", description = "For the current user (the default).")
  boolean user;

  @Option(names = "--sys-prefix", description = "In the active virtual or conda environment.")
  boolean sysPrefix;

  @Option(names = "--prefix", paramLabel = "DIR", description = "In DIR/share/jupyter.")
  @Nullable String prefix;

  Path kernelFolder() {
    if (Stream.of(user, sysPrefix, prefix != null).filter(given -> given).count() > 1) {
      throw new IagentException(
          "--user, --sys-prefix and --prefix each name a different place.", "Give only one.");
    }
    return dataFolder().resolve("kernels/iagent").toAbsolutePath().normalize();
  }

  /** The kernelspec that Jupyter would find. */
  static Optional<Path> installedSpec() {
    List<Path> folders = new ArrayList<>();
    for (String named :
        System.getenv().getOrDefault("JUPYTER_PATH", "").split(File.pathSeparator, -1)) {
      folders.add(Path.of(named));
    }
    environmentPrefix().ifPresent(prefix -> folders.add(prefix.resolve("share/jupyter")));
    folders.add(new Destination().dataFolder());
    folders.addAll(List.of(Path.of("/usr/local/share/jupyter"), Path.of("/usr/share/jupyter")));
    return folders.stream()
        .map(folder -> folder.resolve("kernels/iagent/kernel.json").normalize())
        .filter(Files::isRegularFile)
        .findFirst();
  }

  private Path dataFolder() {
    if (prefix != null) {
      return Path.of(prefix, "share", "jupyter");
    }
    if (!sysPrefix) {
      return variable("JUPYTER_DATA_DIR").orElseGet(Destination::userDataFolder);
    }
    Optional<Path> active = environmentPrefix();
    if (active.isEmpty()) {
      throw new IagentException(
          "No Python environment is active, and jupyter is not on the PATH.",
          "Activate one, or name its folder with --prefix.");
    }
    return active.get().resolve("share/jupyter");
  }

  private static Optional<Path> environmentPrefix() {
    return variable("VIRTUAL_ENV")
        .or(() -> variable("CONDA_PREFIX"))
        .or(Destination::prefixOfJupyterOnPath);
  }

  // An environment keeps its programs one folder down, in bin or Scripts.
  private static Optional<Path> prefixOfJupyterOnPath() {
    return SearchPath.of(System.getenv())
        .programs(List.of("jupyter", "jupyter.exe"))
        .findFirst()
        .map(program -> program.toPath().resolveSibling(".."));
  }

  private static Path userDataFolder() {
    Path home = variable("HOME").orElseGet(() -> Path.of(System.getProperty("user.home")));
    String system = System.getProperty("os.name");
    if (system.startsWith("Mac")) {
      return home.resolve("Library/Jupyter");
    }
    if (system.startsWith("Windows")) {
      return variable("APPDATA").orElse(home.resolve("AppData/Roaming")).resolve("jupyter");
    }
    return variable("XDG_DATA_HOME").orElse(home.resolve(".local/share")).resolve("jupyter");
  }

  private static Optional<Path> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty()).map(Path::of);
  }
}
