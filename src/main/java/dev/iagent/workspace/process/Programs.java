package dev.iagent.workspace.process;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the programs that run outside the sandbox. Folders of PATH that are in the workspace, such
 * as its virtual environment, are passed over: a sandboxed command could put its own there.
 */
record Programs(Map<String, String> environment, Path workspace) {
  Optional<String> find(String name) {
    return new SearchPath(environment.getOrDefault("PATH", ""))
        .programs(List.of(name))
        .filter(file -> !isInWorkspace(file))
        .map(File::getPath)
        .findFirst();
  }

  private boolean isInWorkspace(File file) {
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
