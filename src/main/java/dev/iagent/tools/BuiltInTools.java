package dev.iagent.tools;

import dev.iagent.core.Tool;
import dev.iagent.workspace.Commands;
import dev.iagent.workspace.Workspace;
import java.util.List;

/** The list of this package's tools. */
public final class BuiltInTools {
  private BuiltInTools() {}

  public static List<Tool> all(Workspace workspace, Commands commands) {
    return List.of(new BashTool(commands));
  }
}
