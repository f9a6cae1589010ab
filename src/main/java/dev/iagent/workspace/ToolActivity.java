package dev.iagent.workspace;

import dev.iagent.core.FileChange;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What tools have done since the baseline. Jupyter saves open notebooks whenever it likes, and no
 * file says who wrote it, so this is the evidence that a notebook's change is the agent's.
 */
final class ToolActivity {
  private static final String NOTEBOOK = ".ipynb";

  private final Set<String> writtenNotebooks = ConcurrentHashMap.newKeySet();
  private final Set<String> notebookCommands = ConcurrentHashMap.newKeySet();
  private volatile boolean ranCommand;

  void wrote(String path) {
    if (path.endsWith(NOTEBOOK)) {
      writtenNotebooks.add(path);
    }
  }

  void ran(String command) {
    ranCommand = true;
    if (command.contains(NOTEBOOK)) {
      notebookCommands.add(command);
    }
  }

  void clear() {
    writtenNotebooks.clear();
    notebookCommands.clear();
    ranCommand = false;
  }

  boolean explains(FileChange change) {
    String path = change.path();
    if (!path.endsWith(NOTEBOOK) || writtenNotebooks.contains(path)) {
      return true;
    }
    if (change.before() == null || change.after() == null) {
      return ranCommand;
    }
    String name = path.substring(path.lastIndexOf('/') + 1);
    return notebookCommands.stream()
        .anyMatch(command -> command.contains(name) || command.contains("*" + NOTEBOOK));
  }
}
