package dev.iagent.tool;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.Unwatched;
import dev.iagent.tool.interpreters.Callbacks;
import dev.iagent.tool.interpreters.Definitions;
import dev.iagent.tool.interpreters.GatewayAccess;
import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.tool.interpreters.Python;
import dev.iagent.tool.notes.NoteStore;
import dev.iagent.tool.web.WebTools;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.process.Commands;
import dev.iagent.workspace.process.Confinements;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The built-in tools on a real folder. */
public final class FolderWithTools implements AutoCloseable {
  public static final String KEY = "sk-test-0123456789abcdef";

  public final Workspace workspace;
  private final Commands commands;
  private final List<Tool> tools;

  public FolderWithTools(Path folder) {
    var secrets = new Secrets();
    secrets.add(KEY);
    workspace = Workspace.at(folder);
    commands =
        new Commands(
            workspace, Map.of("PATH", System.getenv("PATH")), secrets, () -> Confinements.NONE);
    tools =
        BuiltInTools.all(
            workspace,
            commands,
            new Interpreter(
                new Python(
                    commands, Map.of(), Optional::empty, workspace::root, GatewayAccess.NONE),
                new Interpreter.Host(
                    commands,
                    Map::of,
                    new Definitions(),
                    Callbacks.NONE,
                    Commands.DEFAULT_TIMEOUT)),
            new NoteStore(workspace.stateFolder(), commands.secrets()),
            new TodoList(),
            new WebTools(
                    () -> {
                      throw new AssertionError("These tests have no network.");
                    })
                .all());
  }

  /**
   * Calls a tool with names and values in turn. A refusal is a result with the summary "refused".
   */
  public ToolResult call(String name, Object... pairs) {
    return call(Unwatched.context(text -> {}, new Cancellation()), name, pairs);
  }

  public ToolResult call(CallContext context, String name, Object... pairs) {
    ObjectNode arguments = Json.object();
    for (int i = 0; i < pairs.length; i += 2) {
      String parameter = (String) pairs[i];
      if (pairs[i + 1] instanceof Integer number) {
        arguments.put(parameter, number);
      } else if (pairs[i + 1] instanceof Boolean flag) {
        arguments.put(parameter, flag);
      } else {
        arguments.put(parameter, (String) pairs[i + 1]);
      }
    }
    Tool tool =
        tools.stream()
            .filter(candidate -> candidate.spec().name().equals(name))
            .findFirst()
            .orElseThrow();
    try {
      return tool.call(arguments, context);
    } catch (IagentException e) {
      return ToolResult.failed(Text.of("refused"), e.getMessage());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    commands.close();
  }
}
