package dev.iagent.tool.interpreters;

import dev.iagent.util.Version;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The Python of the environment in which the kernel is installed. */
public final class OwnPython {
  /** Names it, in a kernelspec that was copied out of that environment. */
  public static final String PROPERTY = "iagent.python";

  private static final Path KERNEL = Path.of("share/jupyter/kernels/iagent/iagent.jar");

  private OwnPython() {}

  public static Optional<Path> find() {
    Path jar = Version.jar();
    return Stream.iterate(jar, Objects::nonNull, Path::getParent)
        .filter(prefix -> prefix.resolve(KERNEL).equals(jar) && !prefix.endsWith(".local"))
        .flatMap(
            prefix ->
                Stream.of("bin/python3", "Scripts/python.exe", "python.exe").map(prefix::resolve))
        .filter(Files::isExecutable)
        .findFirst()
        .or(
            () ->
                Optional.ofNullable(System.getProperty(PROPERTY))
                    .map(Path::of)
                    .filter(Files::isExecutable));
  }

  /** As if the environment were activated, so that a command's python3 is that of the cells. */
  public static Map<String, String> firstOnPath(Map<String, String> variables) {
    var activated = new HashMap<>(variables);
    find()
        .map(Path::getParent)
        .filter(
            bin ->
                Stream.of("pyvenv.cfg", "conda-meta")
                    .map(bin::resolveSibling)
                    .anyMatch(Files::exists))
        .ifPresent(
            bin ->
                activated.computeIfPresent(
                    "PATH", (name, path) -> bin + File.pathSeparator + path));
    return activated;
  }
}
