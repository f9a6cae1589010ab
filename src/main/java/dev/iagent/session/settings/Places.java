package dev.iagent.session.settings;

import dev.iagent.util.IagentException;
import dev.iagent.workspace.Workspace;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the paths that settings and people name. {@code folder} is the kernel's working folder. */
record Places(Path folder, Map<String, String> environment) {
  /** From the working folder, or from {@code ~}. */
  Path named(String path) {
    try {
      return resolve(folder, path);
    } catch (InvalidPathException e) {
      throw new IagentException(
          "That is not a valid path: {0}.", "Choose another name.", e.getReason());
    }
  }

  /** From the folder of the layer that names it, or from {@code ~}. */
  Path namedBy(Layer layer, String path) {
    return resolve(layer.folder, path);
  }

  Path home(Precedence layers) {
    return resolve(
        layers.winner(Setting.HOME).map(layer -> layer.folder).orElse(folder),
        layers.inEffect(Setting.HOME).orElseThrow());
  }

  /** Whether a path is in the working folder, once links are followed. */
  boolean holds(Path path) {
    return Workspace.real(path).startsWith(Workspace.real(folder));
  }

  private Path resolve(Path base, String path) {
    boolean inUserFolder = path.equals("~") || path.startsWith("~/") || path.startsWith("~\\");
    return base.resolve(inUserFolder ? userFolder() + path.substring(1) : path).normalize();
  }

  private String userFolder() {
    return Stream.of("HOME", "USERPROFILE")
        .map(name -> environment.getOrDefault(name, ""))
        .filter(value -> !value.isBlank())
        .findFirst()
        .orElse(System.getProperty("user.home"));
  }
}
