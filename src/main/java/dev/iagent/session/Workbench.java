package dev.iagent.session;

import dev.iagent.agent.Event;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Tool;
import dev.iagent.conversation.CellRun;
import dev.iagent.tool.TodoList;
import dev.iagent.tool.approval.Approvals;
import dev.iagent.tool.knowledge.Knowledge;
import dev.iagent.tool.notes.NoteStore;
import dev.iagent.util.Cancellation;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.changes.ChangeTracker;
import dev.iagent.workspace.changes.Undo;
import dev.iagent.workspace.process.Commands;
import java.util.Map;

/**
 * A workspace and all that is tied to it: its tools, processes, notes and change tracking.
 *
 * @param isTemporary whether the folder goes when this is closed
 */
public record Workbench(
    Workspace workspace,
    boolean isTemporary,
    Commands commands,
    NoteStore notes,
    TodoList todos,
    Knowledge knowledge,
    Interpreters interpreters,
    ChangeTracker tracker,
    Undo undo,
    Checkpoints checkpoints,
    Approvals approvals,
    Situation situation,
    Map<String, Tool> builtInTools)
    implements AutoCloseable {

  /** Announces, and keeps for undo, what tools have changed since this was last called. */
  ChangeTracker.Changes reportChanges(CellRun cell, RunContext context) {
    ChangeTracker.Changes changes = tracker.finish();
    undo.record(cell.serial(), changes);
    changes.notices().forEach(context::notice);
    commands.warningOfTemp().ifPresent(context::notice);
    if (!changes.files().isEmpty()) {
      context.emit(new Event.FilesChanged(changes.files()));
    }
    return changes;
  }

  /** Rewrites the real workspace's path in a copy's files. The sandbox makes that needless. */
  public void keepFilesInCopy(Cancellation cancellation) {
    if (!commands.isSandboxed()) {
      workspace.fromOriginal().moveInFiles(cancellation);
    }
  }

  /** Rewrites the real workspace's path in code, unless the sandbox makes that needless. */
  public String keptInCopy(String code) {
    return commands.isSandboxed() ? code : workspace.fromOriginal().moveIn(code);
  }

  void setInTask(boolean isInTask) {
    tracker.setInTask(isInTask);
    notes.setInTask(isInTask);
  }

  @Override
  public void close() {
    commands.close();
    if (isTemporary) {
      FileTree.discard(workspace.root());
    }
  }
}
