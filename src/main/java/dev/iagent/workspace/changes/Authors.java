package dev.iagent.workspace.changes;

import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * What is known of who changed a file. Any other change during a command counts as the command's.
 */
public final class Authors {
  private final Path ownNotebook;
  private final BooleanSupplier runsInBackground;
  private final Set<String> written = new HashSet<>();
  private boolean hadBackground;

  public Authors(Path ownNotebook, BooleanSupplier runsInBackground) {
    this.ownNotebook = Workspace.real(ownNotebook);
    this.runsInBackground = runsInBackground;
  }

  boolean isOwnNotebook(Path file) {
    return file.equals(ownNotebook);
  }

  /** Notes the work of a file tool, or of an undo. */
  void wrote(String path) {
    written.add(path);
  }

  /** Starts afresh after a scan. */
  void looked() {
    written.clear();
    hadBackground = runsInBackground.getAsBoolean();
  }

  boolean hadBackground() {
    return hadBackground;
  }

  /** Whether a change between commands is surely not a background command's. */
  boolean isKnown(Change change) {
    return change.ofFile().isEmpty()
        || written.contains(change.path())
        || isUsers(change, Instant.EPOCH);
  }

  /**
   * Saving in JupyterLab leaves a checkpoint with the same bytes, and its own notebook saves
   * itself.
   */
  boolean isUsers(Change change, Instant since) {
    FileVersion now = change.after();
    if (now == null || !now.stat().isFile() || written.contains(change.path())) {
      return false;
    }
    String name = FileNames.name(change.file());
    Path checkpoint =
        FileNames.resolve(
            change.file().resolveSibling(".ipynb_checkpoints"),
            name.replaceFirst("(?<=.)(\\.[^.]*)?$", "-checkpoint$1"));
    try {
      return isOwnNotebook(change.file())
          || (Files.exists(checkpoint)
              && !Stat.of(checkpoint).isSettledAt(since)
              && Files.mismatch(checkpoint, change.file()) < 0);
    } catch (IOException e) {
      return false;
    }
  }
}
