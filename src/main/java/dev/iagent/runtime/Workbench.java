package dev.iagent.runtime;

import dev.iagent.core.Cancellation;
import dev.iagent.core.Event;
import dev.iagent.core.IagentException;
import dev.iagent.core.RunContext;
import dev.iagent.core.Secrets;
import dev.iagent.core.Tool;
import dev.iagent.loop.Toolbox;
import dev.iagent.memory.CellRun;
import dev.iagent.memory.notes.NoteStore;
import dev.iagent.settings.Setting;
import dev.iagent.settings.Settings;
import dev.iagent.tools.TodoList;
import dev.iagent.workspace.Folders;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.changes.ChangeTracker;
import dev.iagent.workspace.changes.Undo;
import dev.iagent.workspace.process.Commands;
import dev.iagent.workspace.process.Confinement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A workspace and all that is tied to it: its tools, processes, notes and change tracking. */
public final class Workbench implements AutoCloseable {
  private final Workspace workspace;
  private final boolean temporary;
  private final Commands commands;
  private final NoteStore notes;
  private final ChangeTracker tracker;
  private final TodoList todos = new TodoList();
  private final Undo undo;
  private final TaskEffects taskEffects;
  private final ToolWiring wiring;
  private final Extensions extensions;
  private final Toolbox builtIn;
  private final Situation situation;

  Workbench(Path folder, boolean temporary, Session session) {
    Secrets secrets = session.secrets();
    this.workspace = Workspace.at(folder);
    this.temporary = temporary;
    this.commands =
        new Commands(
            workspace, session.environment(), secrets, () -> confinement(session.settings()));
    this.situation =
        new Situation(workspace, commands, () -> session.settings().isOn(Setting.NETWORK));
    this.notes = new NoteStore(workspace.stateFolder(), secrets);
    this.tracker = new ChangeTracker(workspace, session.settings().home());
    this.undo = new Undo(tracker);
    this.taskEffects = new TaskEffects(undo, notes, todos);
    this.wiring = new ToolWiring(session, workspace, commands, tracker);
    this.extensions = new Extensions(session, workspace, commands, this::builtInNames);
    this.builtIn = wiring.builtIn(workspace, commands, extensions.python().tool(), notes, todos);
  }

  private static Confinement confinement(Settings settings) {
    return new Confinement(
        settings.choice(Setting.SANDBOX, Confinement.Mode.class),
        settings.isOn(Setting.NETWORK),
        List.of(settings.home()));
  }

  static Workbench temporary(@Nullable Path template, Session session, Cancellation cancellation) {
    Workbench workbench;
    try {
      workbench = new Workbench(Files.createTempDirectory("iagent-"), true, session);
    } catch (IOException e) {
      throw IagentException.couldNot("make a temporary folder", e);
    }
    try {
      if (template != null) {
        Workspace.copyTree(template, workbench.workspace.root(), cancellation);
      }
      return workbench;
    } catch (IagentException e) {
      workbench.close();
      throw e;
    }
  }

  public Workspace workspace() {
    return workspace;
  }

  /** Whether the folder goes when this is closed. */
  public boolean isTemporary() {
    return temporary;
  }

  public NoteStore notes() {
    return notes;
  }

  public Extensions extensions() {
    return extensions;
  }

  /** The tools that are known without starting anything. */
  public Toolbox tools() {
    return builtIn.with(wiring.onFiles(extensions.tools()));
  }

  /** All the tools, for which servers may have to be started. */
  public Toolbox toolsReady(RunContext context) {
    extensions.prepare(context);
    return tools();
  }

  /** Tools among which are the named ones, if they exist; no more is started than that takes. */
  public Toolbox toolsHolding(List<String> names, RunContext context) {
    if (builtIn.names().containsAll(names)) {
      return builtIn;
    }
    Toolbox known = tools();
    return known.names().containsAll(names) ? known : toolsReady(context);
  }

  /** The same, for one direct call. Java cells run as calls of a tool that no model is offered. */
  Toolbox forUser(String name, RunContext context) {
    Tool java = extensions.java().tool();
    return name.equals(java.spec().name())
        ? new Toolbox(wiring.onFiles(List.of(java)))
        : toolsHolding(List.of(name), context);
  }

  Situation situation() {
    return situation;
  }

  Set<String> builtInNames() {
    return Set.copyOf(builtIn.names());
  }

  public Undo undo() {
    return undo;
  }

  /** Empty unless the folder is temporary: in any other, nothing is taken back unasked. */
  Optional<TaskEffects> taskEffects() {
    return temporary ? Optional.of(taskEffects) : Optional.empty();
  }

  /** A few words on what confines commands. */
  public String describeSandbox() {
    return commands.describeSandbox();
  }

  /** Leaves a file that the kernel itself writes out of the changes that are shown. */
  void ignore(Path file) {
    tracker.ignore(file);
  }

  /** Announces, and keeps for undo, what tools have changed since this was last called. */
  void reportChanges(CellRun cell, RunContext context) {
    ChangeTracker.Changes changes = tracker.finish();
    undo.record(cell.serial(), changes);
    changes.notices().forEach(context::notice);
    if (!changes.files().isEmpty()) {
      context.emit(new Event.FilesChanged(changes.files()));
    }
  }

  @Override
  public void close() {
    commands.close();
    if (temporary) {
      Folders.delete(workspace.root());
    }
  }
}
