package dev.iagent.runtime;

import dev.iagent.approval.Approvals;
import dev.iagent.core.Tool;
import dev.iagent.interpreters.PythonInterpreter;
import dev.iagent.loop.Toolbox;
import dev.iagent.memory.notes.NoteStore;
import dev.iagent.memory.notes.NoteTools;
import dev.iagent.settings.Setting;
import dev.iagent.settings.Settings;
import dev.iagent.tools.BuiltInTools;
import dev.iagent.tools.TodoList;
import dev.iagent.tools.UserInputTool;
import dev.iagent.tools.search.SearchTools;
import dev.iagent.tools.web.WebOptions;
import dev.iagent.tools.web.WebTools;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.changes.ChangeTracker;
import dev.iagent.workspace.process.Commands;
import java.util.List;
import java.util.stream.Stream;

/** Puts a workspace's tools together, each inside the decorators that it needs. */
record ToolWiring(Session session, Workspace workspace, Commands commands) {

  Toolbox toolbox(ChangeTracker tracker, NoteStore notes, TodoList todos) {
    Approvals approvals = approvals();
    Stream<Tool> acting =
        Stream.concat(
                onFiles().map(tool -> new TrackedTool(tool, tracker)),
                NoteTools.all(notes).stream())
            .map(approvals::guard);
    Stream<Tool> harmless =
        Stream.of(todos.tools(), List.<Tool>of(new UserInputTool()), WebTools.all(this::webOptions))
            .flatMap(List::stream);
    return new Toolbox(
        Stream.concat(acting, harmless)
            .<Tool>map(tool -> new ScreenedTool(tool, session.secrets()))
            .toList());
  }

  private Stream<Tool> onFiles() {
    var python =
        new PythonInterpreter(commands, session.environment(), session.variables()::values);
    return Stream.of(
            BuiltInTools.all(workspace, commands),
            SearchTools.all(workspace, session.secrets()),
            List.of(python.tool()))
        .flatMap(List::stream);
  }

  private WebOptions webOptions() {
    Settings settings = session.settings();
    return new WebOptions(
        settings.isOn(Setting.NETWORK),
        settings.isOn(Setting.ALLOW_PRIVATE_URLS),
        settings.text(Setting.SEARCH_PROVIDER).orElseThrow(),
        settings.text(Setting.SEARCH_BASE_URL).orElse(null),
        settings.text(Setting.WIKIPEDIA_BASE_URL).orElse(null),
        settings::variable);
  }

  private Approvals approvals() {
    return new Approvals(
        workspace.root(),
        session.file("~"),
        () -> session.settings().choice(Setting.APPROVAL, Approvals.Policy.class),
        commands::isSandboxed,
        session.secrets());
  }
}
