package dev.iagent.tools.shell;

import dev.iagent.core.Tool;
import dev.iagent.workspace.process.Commands;
import java.util.List;

/** The tools that run commands. */
public final class ShellTools {
  private ShellTools() {}

  public static List<Tool> all(Commands commands) {
    return List.of(
        new BashTool(commands),
        new BashOutputTool(commands.jobs()),
        new BashKillTool(commands.jobs()));
  }
}
