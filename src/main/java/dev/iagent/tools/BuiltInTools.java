package dev.iagent.tools;

import dev.iagent.core.Tool;
import dev.iagent.tools.calculator.CalculatorTool;
import dev.iagent.tools.files.EditFileTool;
import dev.iagent.tools.files.ReadFileTool;
import dev.iagent.tools.files.WriteFileTool;
import dev.iagent.tools.shell.ShellTools;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.process.Commands;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;

/** The list of this package's tools. */
public final class BuiltInTools {
  private BuiltInTools() {}

  public static List<Tool> all(Workspace workspace, Commands commands) {
    List<Tool> others =
        List.of(
            new ReadFileTool(workspace, commands.secrets()),
            new WriteFileTool(workspace),
            new EditFileTool(workspace),
            new CalculatorTool(),
            new CurrentTimeTool(Clock.system(ZoneId.systemDefault())));
    return Stream.concat(others.stream(), ShellTools.all(commands).stream()).toList();
  }
}
