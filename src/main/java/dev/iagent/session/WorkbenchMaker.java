package dev.iagent.session;

import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.iagent.agent.Embedder;
import dev.iagent.agent.Tool;
import dev.iagent.grammar.PlainCells;
import dev.iagent.session.settings.Repository;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.BuiltInTools;
import dev.iagent.tool.TodoList;
import dev.iagent.tool.approval.Approvals;
import dev.iagent.tool.interpreters.Callbacks;
import dev.iagent.tool.interpreters.ClassPath;
import dev.iagent.tool.interpreters.Definitions;
import dev.iagent.tool.interpreters.GatewayAccess;
import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.tool.interpreters.Java;
import dev.iagent.tool.interpreters.LoadedClassPath;
import dev.iagent.tool.interpreters.OwnPython;
import dev.iagent.tool.interpreters.Python;
import dev.iagent.tool.knowledge.Knowledge;
import dev.iagent.tool.notes.NoteStore;
import dev.iagent.tool.skills.Skills;
import dev.iagent.tool.web.WebOptions;
import dev.iagent.tool.web.WebTools;
import dev.iagent.util.Secrets;
import dev.iagent.util.net.Network;
import dev.iagent.workspace.Sweeper;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.changes.Authors;
import dev.iagent.workspace.changes.ChangeTracker;
import dev.iagent.workspace.changes.Undo;
import dev.iagent.workspace.process.Commands;
import dev.iagent.workspace.process.Confinement;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens a workbench in any folder, around the parts that outlast a change of workspace. */
record WorkbenchMaker(
    Settings settings,
    Network network,
    Embedder embedder,
    Variables variables,
    PlainCells plainCells,
    ClassPath classPath,
    CodeNetwork codeNetwork,
    Callbacks callbacks,
    Approvals.@Nullable Approver approver) {
  /** {@code hidden} is what its commands do not see. */
  Workbench open(Workspace workspace, boolean isTemporary, List<Path> hidden) {
    Sweeper.start(isTemporary ? settings.folder() : workspace.root(), settings.home());
    Secrets secrets = settings.secrets();

    var commands =
        new Commands(
            workspace,
            OwnPython.firstOnPath(settings.environment()),
            secrets,
            () -> confinement(hidden));
    var notes = new NoteStore(workspace.stateFolder(), secrets);
    var todos = new TodoList();
    var approvals =
        new Approvals(
            workspace,
            settings.file("~"),
            () -> settings.choice(Setting.APPROVAL, Approvals.Policy.class),
            commands::isSandboxed,
            secrets);
    Interpreters interpreters = interpreters(commands, approvals);
    var tracker =
        new ChangeTracker(
            workspace,
            settings.home(),
            new Authors(settings.notebook(), commands::runsInBackground));
    var undo = new Undo(tracker);
    Map<String, Tool> builtIn = new LinkedHashMap<>();
    List<Tool> web =
        new WebTools(this::webOptions).all().stream().map(codeNetwork.web::around).toList();
    BuiltInTools.all(workspace, commands, interpreters.python(), notes, todos, web)
        .forEach(tool -> builtIn.put(tool.spec().name(), tool));

    return new Workbench(
        workspace,
        isTemporary,
        commands,
        notes,
        todos,
        new Knowledge(workspace.stateFolder(), settings.folder(), secrets, embedder),
        interpreters,
        tracker,
        undo,
        new Checkpoints(undo, notes.journal(), todos),
        approvals,
        new Situation(workspace, commands, () -> settings.isOn(Setting.NETWORK)),
        builtIn);
  }

  private Interpreters interpreters(Commands commands, Approvals approvals) {
    Callbacks answers =
        (name, arguments, caller, parts) ->
            name.equals("open")
                ? BooleanNode.valueOf(approvals.mayOpen(arguments, caller, approver))
                : callbacks.answer(name, arguments, caller, parts);
    var host =
        new Interpreter.Host(
            commands, variables::values, new Definitions(), answers, Commands.DEFAULT_TIMEOUT);
    GatewayAccess access = codeNetwork.accessFor(commands);
    var python =
        new Python(
            commands,
            settings.environment(),
            this::chosenPython,
            () -> Interpreters.libraries(settings),
            access);
    var loaded = new LoadedClassPath(classPath, commands);
    var java =
        new Java(
            commands,
            settings.environment(),
            () -> Interpreters.libraries(settings),
            loaded,
            access);
    return new Interpreters(
        new Interpreter(python, host),
        new Interpreter(java, host),
        python,
        loaded,
        host.definitions(),
        variables,
        plainCells,
        settings.secrets());
  }

  /** A command's name as it is, and a path from the notebook's folder. */
  private Optional<String> chosenPython() {
    return settings
        .text(Setting.PYTHON)
        .map(
            name ->
                name.matches(".*[/\\\\].*") || Files.exists(settings.file(name))
                    ? settings.file(name).toString()
                    : name);
  }

  private Confinement confinement(List<Path> hidden) {
    return new Confinement(
        settings.choice(Setting.SANDBOX, Confinement.Mode.class),
        settings.isOn(Setting.NETWORK),
        Stream.concat(Stream.of(settings.home(), settings.usersHome()), hidden.stream())
            .distinct()
            .toList(),
        () -> Skills.foldersIn(settings.folder(), new Repository(settings).skillFolders()),
        settings.files(),
        settings.home(),
        settings.sharedKeys());
  }

  private WebOptions webOptions() {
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
