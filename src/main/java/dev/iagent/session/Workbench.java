package dev.iagent.session;

import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.iagent.agent.Embedder;
import dev.iagent.agent.Event;
import dev.iagent.agent.FileChange;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Tool;
import dev.iagent.conversation.CellRun;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.BuiltInTools;
import dev.iagent.tool.TodoList;
import dev.iagent.tool.approval.Approvals;
import dev.iagent.tool.interpreters.Callbacks;
import dev.iagent.tool.interpreters.OwnPython;
import dev.iagent.tool.knowledge.Knowledge;
import dev.iagent.tool.notes.NoteStore;
import dev.iagent.tool.skills.Skills;
import dev.iagent.tool.web.WebOptions;
import dev.iagent.util.Secrets;
import dev.iagent.util.net.Network;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.changes.Authors;
import dev.iagent.workspace.changes.ChangeTracker;
import dev.iagent.workspace.changes.Undo;
import dev.iagent.workspace.process.Commands;
import dev.iagent.workspace.process.Confinement;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
    Knowledge knowledge,
    Interpreters interpreters,
    ChangeTracker tracker,
    Undo undo,
    Checkpoints checkpoints,
    Approvals approvals,
    Situation situation,
    Map<String, Tool> builtInTools)
    implements AutoCloseable {

  static Workbench open(
      Path folder,
      boolean isTemporary,
      List<Path> hidden,
      Settings settings,
      Network network,
      Embedder embedder,
      Interpreters.Lasting lasting,
      Callbacks callbacks,
      Approvals.@Nullable Approver approver) {
    Secrets secrets = settings.secrets();
    var workspace = Workspace.at(folder);
    var commands =
        new Commands(
            workspace,
            OwnPython.firstOnPath(settings.environment()),
            secrets,
            () -> confinement(settings, hidden));
    var notes = new NoteStore(workspace.stateFolder(), secrets);
    var todos = new TodoList();
    var approvals =
        new Approvals(
            workspace.root(),
            settings.file("~"),
            () -> settings.choice(Setting.APPROVAL, Approvals.Policy.class),
            commands::isSandboxed,
            secrets);
    var interpreters =
        Interpreters.open(
            commands,
            settings,
            lasting,
            (name, arguments, caller, parts) ->
                name.equals("open")
                    ? BooleanNode.valueOf(approvals.mayOpen(arguments, caller, approver))
                    : callbacks.answer(name, arguments, caller, parts));
    var tracker =
        new ChangeTracker(
            workspace,
            settings.home(),
            new Authors(settings.notebook(), commands::runsInBackground));
    var undo = new Undo(tracker);
    Map<String, Tool> builtIn = new LinkedHashMap<>();
    BuiltInTools.all(
            workspace,
            commands,
            interpreters.python(),
            notes,
            todos,
            () -> webOptions(settings, network))
        .forEach(tool -> builtIn.put(tool.spec().name(), tool));
    return new Workbench(
        workspace,
        isTemporary,
        commands,
        notes,
        new Knowledge(workspace.stateFolder(), settings.folder(), secrets, embedder),
        interpreters,
        tracker,
        undo,
        new Checkpoints(undo, notes.journal(), todos),
        approvals,
        new Situation(workspace, commands, () -> settings.isOn(Setting.NETWORK)),
        builtIn);
  }

  /** Announces, and keeps for undo, what tools have changed since this was last called. */
  public List<FileChange> reportChanges(CellRun cell, RunContext context) {
    ChangeTracker.Changes changes = tracker.finish();
    undo.record(cell.serial(), changes);
    changes.notices().forEach(context::notice);
    commands.warningOfTemp().ifPresent(context::notice);
    if (!changes.files().isEmpty()) {
      context.emit(new Event.FilesChanged(changes.files()));
    }
    return changes.files();
  }

  @Override
  public void close() {
    commands.close();
    if (isTemporary) {
      FileTree.discard(workspace.root());
    }
  }

  private static Confinement confinement(Settings settings, List<Path> hidden) {
    return new Confinement(
        settings.choice(Setting.SANDBOX, Confinement.Mode.class),
        settings.isOn(Setting.NETWORK),
        Stream.concat(Stream.of(settings.home(), settings.usersHome()), hidden.stream())
            .distinct()
            .toList(),
        Skills.foldersIn(settings.folder()),
        settings.files(),
        settings.home(),
        settings.sharedKeys());
  }

  private static WebOptions webOptions(Settings settings, Network network) {
    return new WebOptions(
        settings.isOn(Setting.NETWORK),
        settings.isOn(Setting.ALLOW_PRIVATE_URLS),
        settings.text(Setting.SEARCH_PROVIDER).orElseThrow(),
        settings.text(Setting.SEARCH_BASE_URL).orElse(null),
        settings.text(Setting.WIKIPEDIA_BASE_URL).orElse(null),
        settings.text(Setting.CONTACT).orElse(null),
        settings::variable,
        network);
  }
}
