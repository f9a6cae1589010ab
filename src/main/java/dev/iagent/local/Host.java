package dev.iagent.local;

import dev.iagent.core.IagentException;
import dev.iagent.core.RunContext;
import dev.iagent.core.Secrets;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Where the server's program and a model's weights are on this computer.
 *
 * @param environment the kernel's
 * @param variables looks in the settings files too
 * @param files finds a file that the user names
 */
public record Host(
    Map<String, String> environment,
    Function<String, Optional<String>> variables,
    Function<String, Path> files,
    Secrets secrets) {
  private static final String SYSTEM = System.getProperty("os.name");
  private static final boolean WINDOWS = SYSTEM.startsWith("Windows");

  /** The path of llama-server; else an error that says how to install it. */
  String program() {
    String path = environment.getOrDefault("PATH", environment.getOrDefault("Path", ""));
    return Arrays.stream(path.split(File.pathSeparator))
        .map(folder -> new File(folder, WINDOWS ? "llama-server.exe" : "llama-server"))
        .filter(file -> file.isAbsolute() && file.isFile() && file.canExecute())
        .map(File::getPath)
        .findFirst()
        .orElseThrow(
            () ->
                new IagentException(
                    "A local model needs llama.cpp's llama-server, which is not on the PATH.",
                    "Install it with `%s`, or in a clone of iagent with `install/start --local`."
                        .formatted(installCommand())));
  }

  /** The model's file, which need not be there yet. */
  Weights weights(LocalName name) {
    return new Weights(name.hubPath().map(models()::resolve).orElseGet(() -> ownFile(name)));
  }

  /** Downloads the model's file if it is the hub's and is not here yet. */
  void fetch(LocalName name, RunContext context) {
    Path file = weights(name).file();
    Optional<String> path = name.hubPath();
    if (path.isPresent() && !Files.exists(file)) {
      var hub = new Hub(variable(Hub.VARIABLE).orElse(Hub.USUAL));
      new Download(hub, path.get(), file, context).run();
    }
  }

  private Path models() {
    return files.apply(variable("XDG_CACHE_HOME").orElse("~/.cache")).resolve("iagent/models");
  }

  // In local/data/x.gguf, the first slash can be read as the start of the path.
  private Path ownFile(LocalName name) {
    Path near = files.apply(name.weights());
    Path fromRoot = files.apply("/" + name.weights().replace(':', '_'));
    return !Files.exists(near) && Files.exists(fromRoot) ? fromRoot : near;
  }

  private Optional<String> variable(String name) {
    return variables.apply(name).filter(value -> !value.isBlank());
  }

  private static String installCommand() {
    if (WINDOWS) {
      return "winget install llama.cpp";
    }
    return SYSTEM.startsWith("Mac")
        ? "brew install llama.cpp"
        : "conda install -c conda-forge llama.cpp";
  }

  // The default would print the keys.
  @Override
  public String toString() {
    return "Host";
  }
}
