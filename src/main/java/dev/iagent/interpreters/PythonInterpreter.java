package dev.iagent.interpreters;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.workspace.process.Commands;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The one Python that the agent's calls and the user's cells share. It ends with its commands. */
public final class PythonInterpreter extends CodeInterpreter {

  /**
   * Starts nothing yet.
   *
   * @param environment whose PATH is searched for Python
   * @param variables become globals before a run, each when it is new or has changed
   * @param takenNames the names that a cell's tool may not have
   */
  public PythonInterpreter(
      Commands commands,
      Map<String, String> environment,
      Supplier<Map<String, JsonNode>> variables,
      Supplier<Set<String>> takenNames) {
    super(
        "python",
        "Run Python in the workspace, as in a notebook: variables last between calls, and"
            + " the last expression's value and matplotlib figures are shown.",
        new Interpreter(
            new Python(commands, environment),
            commands,
            variables,
            takenNames,
            Commands.DEFAULT_TIMEOUT));
  }
}
