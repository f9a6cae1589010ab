package dev.iagent.interpreters;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.workspace.process.Commands;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The JShell that the user's cells share. It ends with its commands. */
public final class JavaInterpreter extends CodeInterpreter {

  /**
   * Starts nothing yet.
   *
   * @param environment whose CLASSPATH the code can import from
   * @param variables are put in the code's map {@code variables} before a run
   * @param takenNames the names that a cell's tool may not have
   */
  public JavaInterpreter(
      Commands commands,
      Map<String, String> environment,
      Supplier<Map<String, JsonNode>> variables,
      Supplier<Set<String>> takenNames) {
    super(
        "java",
        "Run Java in the workspace, as in JShell: declarations last between calls, and the last"
            + " expression's value is shown.",
        new Interpreter(
            new Java(commands, environment),
            commands,
            variables,
            takenNames,
            Commands.DEFAULT_TIMEOUT));
  }
}
