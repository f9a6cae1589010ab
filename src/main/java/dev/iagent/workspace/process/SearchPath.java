package dev.iagent.workspace.process;

import dev.iagent.workspace.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The folders of a PATH variable. A relative one is passed over. */
public record SearchPath(String folders) {
  /** Whatever the case of the variable's name, since Windows writes Path. */
  public static SearchPath of(Map<String, String> environment) {
    return new SearchPath(
        environment.entrySet().stream()
            .filter(variable -> variable.getKey().equalsIgnoreCase("PATH"))
            .map(Map.Entry::getValue)
            .collect(Collectors.joining(File.pathSeparator)));
  }

  /** The programs that have any of these names, in the order of their folders. */
  public Stream<File> programs(List<String> names) {
    return Arrays.stream(folders.split(File.pathSeparator))
        .flatMap(folder -> names.stream().map(name -> new File(folder, name)))
        .filter(SearchPath::isProgram);
  }

  /** Without the folders that are in a workspace, for a program that runs outside the sandbox. */
  public SearchPath outside(Path workspace) {
    return new SearchPath(
        Arrays.stream(folders.split(File.pathSeparator))
            .filter(folder -> new File(folder).isAbsolute() && !isIn(workspace, new File(folder)))
            .collect(Collectors.joining(File.pathSeparator)));
  }

  /** Whether a sandboxed command could replace that file or folder. */
  public static boolean isIn(Path workspace, File file) {
    return new Programs(Map.of(), Workspace.real(workspace)).isInWorkspace(file);
  }

  static boolean isProgram(File file) {
    return file.isAbsolute() && file.isFile() && file.canExecute();
  }

  /**
   * Finds the programs that run outside the sandbox. Folders of PATH that are in the workspace,
   * such as its virtual environment, are passed over: a sandboxed command could put its own there.
   */
  record Programs(Map<String, String> environment, Path workspace) {
    Optional<String> find(String name) {
      return new SearchPath(environment.getOrDefault("PATH", ""))
          .programs(List.of(name))
          .filter(file -> !isInWorkspace(file))
          .map(File::getPath)
          .findFirst();
    }

    boolean isInWorkspace(File file) {
      try {
        for (Path part = file.toPath(); part != null; part = part.getParent()) {
          if (part.toRealPath().startsWith(workspace)) {
            // A workspace that is the whole disk leaves nowhere else to look.
            return workspace.getParent() != null;
          }
        }
        return false;
      } catch (IOException e) {
        return true;
      }
    }
  }
}
