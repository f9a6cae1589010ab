package dev.iagent.runtime;

import dev.iagent.approval.Approvals;
import dev.iagent.core.Tool;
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
import java.util.ArrayList;
import java.util.List;

/** Puts a workspace's tools together, each inside the decorators that it needs. */
final class ToolWiring {
  private final Session session;
  private final ChangeTracker tracker;
  private final Approvals approvals;

  ToolWiring(Session session, Workspace workspace, Commands commands, ChangeTracker tracker) {
    this.session = session;
    this.tracker = tracker;
    this.approvals =
        new Approvals(
            workspace.root(),
            session.settings().file("~"),
            () -> session.settings().choice(Setting.APPROVAL, Approvals.Policy.class),
            commands::isSandboxed,
            session.secrets());
  }

  Toolbox builtIn(
      Workspace workspace, Commands commands, Tool python, NoteStore notes, TodoList todos) {
    List<Tool> all = new ArrayList<>();
    all.addAll(onFiles(BuiltInTools.all(workspace, commands)));
    all.addAll(onFiles(SearchTools.all(workspace, session.secrets())));
    all.addAll(onFiles(List.of(python)));
    NoteTools.all(notes).forEach(tool -> all.add(screened(approvals.guard(tool))));
    todos.tools().forEach(tool -> all.add(screened(tool)));
    all.add(screened(new UserInputTool()));
    WebTools.all(this::webOptions).forEach(tool -> all.add(screened(tool)));
    return new Toolbox(all);
  }

  /** For tools that may change the workspace. Approval is outside tracking, which may be slow. */
  List<Tool> onFiles(List<Tool> tools) {
    return tools.stream()
        .map(tool -> screened(approvals.guard(new TrackedTool(tool, tracker))))
        .toList();
  }

  private Tool screened(Tool tool) {
    return new ScreenedTool(tool, session.secrets());
  }

  private WebOptions webOptions() {
    Settings settings = session.settings();
    return new WebOptions(
        settings.isOn(Setting.NETWORK),
        settings.isOn(Setting.ALLOW_PRIVATE_URLS),
        settings.text(Setting.SEARCH_PROVIDER).orElseThrow(),
        settings.text(Setting.SEARCH_BASE_URL).orElse(null),
        settings.text(Setting.WIKIPEDIA_BASE_URL).orElse(null),
        settings::variable,
        session.network());
  }
}
