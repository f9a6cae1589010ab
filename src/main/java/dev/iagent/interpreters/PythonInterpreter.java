package dev.iagent.interpreters;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.core.CallContext;
import dev.iagent.core.Tool;
import dev.iagent.core.ToolResult;
import dev.iagent.core.ToolSpec;
import dev.iagent.workspace.process.Commands;
import java.io.IOException;
import java.util.Map;
import java.util.function.Supplier;

/** The one Python that the agent's calls and the user's cells share. It ends with its commands. */
public final class PythonInterpreter {
  private static final ToolSpec SPEC =
      ToolSpec.named(
              "python",
              "Run Python in the workspace, as in a notebook: variables last between calls, and"
                  + " the last expression's value and matplotlib figures are shown.")
          .required("code", ToolSpec.Type.STRING, "The code")
          .build();

  private final Interpreter interpreter;

  /**
   * Starts nothing yet.
   *
   * @param environment whose PATH is searched for Python
   * @param variables become globals before a run, each when it is new or has changed
   */
  public PythonInterpreter(
      Commands commands,
      Map<String, String> environment,
      Supplier<Map<String, JsonNode>> variables) {
    var python = new Python(commands, environment);
    this.interpreter = new Interpreter(python, commands, variables, Commands.DEFAULT_TIMEOUT);
  }

  public Tool tool() {
    return new CodeTool(SPEC, interpreter);
  }

  private record CodeTool(ToolSpec spec, Interpreter interpreter) implements Tool {
    @Override
    public ToolResult call(JsonNode arguments, CallContext context) throws IOException {
      return interpreter.run(arguments.path("code").asText(), context);
    }
  }
}
