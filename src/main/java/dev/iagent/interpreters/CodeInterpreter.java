package dev.iagent.interpreters;

import dev.iagent.core.Tool;
import dev.iagent.core.ToolSource;
import dev.iagent.core.ToolSpec;
import java.util.List;

/**
 * A language as the rest of the kernel sees it: a tool that runs code, and the tools it defines.
 */
public abstract sealed class CodeInterpreter implements ToolSource
    permits JavaInterpreter, PythonInterpreter {
  private final ToolSpec spec;
  private final Interpreter interpreter;

  CodeInterpreter(String name, String description, Interpreter interpreter) {
    this.spec =
        ToolSpec.named(name, description)
            .required("code", ToolSpec.Type.STRING, "The code")
            .build();
    this.interpreter = interpreter;
  }

  /** The tool that runs code. */
  public Tool tool() {
    return Tool.of(
        spec, (arguments, context) -> interpreter.run(arguments.path("code").asText(), context));
  }

  @Override
  public List<Tool> tools() {
    return interpreter.tools();
  }
}
