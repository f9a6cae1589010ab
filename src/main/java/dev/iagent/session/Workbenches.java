package dev.iagent.session;

import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds the workbench that is in use. The first is opened when it is needed. */
public final class Workbenches implements AutoCloseable {
  private final WorkbenchMaker maker;
  private @Nullable Workbench current;

  Workbenches(WorkbenchMaker maker) {
    this.maker = maker;
  }

  public synchronized Workbench current() {
    if (current == null) {
      current = maker.open(Workspace.at(maker.settings().folder()), false, List.of());
    }
    return current;
  }

  synchronized Optional<Workbench> ifOpen() {
    return Optional.ofNullable(current);
  }

  public Workspace workspace() {
    return current().workspace();
  }

  public Interpreters interpreters() {
    return current().interpreters();
  }

  /** Moves the work to a folder, which is made if need be. If it is there already, all stays. */
  public synchronized void moveTo(Path folder) {
    if (current != null && current.isTemporary() && folder.startsWith(current.workspace().root())) {
      throw new IagentException(
          "That is in the temporary workspace, which is deleted when you leave it.",
          "Stay in it, or choose a folder outside it.");
    }
    Path real =
        Io.get(
            Text.of("make the folder {0}", folder),
            () -> Files.createDirectories(folder).toRealPath());
    if (current == null || !real.equals(current.workspace().root())) {
      open(Workspace.at(real), false, List.of());
    }
  }

  /** Moves the work to a new folder, empty or a copy of {@code template}. */
  public void moveToTemporaryFolder(@Nullable Path template, Cancellation cancellation) {
    open(Workspace.at(FileTree.temporaryCopy(template, cancellation)), true, List.of());
  }

  synchronized void open(Workspace workspace, boolean isTemporary, List<Path> hidden) {
    Workbench next = maker.open(workspace, isTemporary, hidden);
    close();
    current = next;
  }

  /**
   * The closed workbench stays current, so that a task that is still running cannot open another.
   */
  @Override
  public synchronized void close() {
    if (current != null) {
      current.close();
    }
  }
}
