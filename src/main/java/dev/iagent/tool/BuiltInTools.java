package dev.iagent.tool;

import dev.iagent.agent.Tool;
import dev.iagent.tool.calculator.CalculatorTool;
import dev.iagent.tool.files.EditFileTool;
import dev.iagent.tool.files.ReadFileTool;
import dev.iagent.tool.files.WriteFileTool;
import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.tool.notes.NoteStore;
import dev.iagent.tool.notes.NoteTools;
import dev.iagent.tool.search.SearchTools;
import dev.iagent.tool.shell.BashTool;
import dev.iagent.tool.shell.JobTools;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.process.Commands;
import dev.iagent.workspace.process.Jobs;
import java.time.Clock;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** The list of the built-in tools, in the order in which a model is told of them. */
public final class BuiltInTools {
  private BuiltInTools() {}

  public static List<Tool> all(
      Workspace workspace,
      Commands commands,
      Interpreter python,
      NoteStore notes,
      TodoList todos,
      List<Tool> web) {
    var jobs = new Jobs(commands);
    List<Tool> tools = new ArrayList<>();
    tools.add(new ReadFileTool(workspace, commands.secrets()));
    tools.add(new WriteFileTool(workspace));
    tools.add(new EditFileTool(workspace));
    tools.add(new CalculatorTool());
    tools.add(new CurrentTimeTool(() -> Clock.system(ZoneId.systemDefault())));
    tools.add(new BashTool(commands, jobs));
    tools.addAll(new JobTools(jobs).all());
    tools.addAll(new SearchTools(workspace, commands.secrets()).all());
    tools.add(python.tool());
    tools.addAll(new NoteTools(notes).all());
    tools.addAll(todos.tools());
    tools.add(new UserInputTool());
    tools.addAll(web);
    return tools;
  }
}
