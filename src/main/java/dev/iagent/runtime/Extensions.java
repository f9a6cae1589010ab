package dev.iagent.runtime;

import dev.iagent.core.RunContext;
import dev.iagent.core.Tool;
import dev.iagent.core.ToolSource;
import dev.iagent.interpreters.PythonInterpreter;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.process.Commands;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The sources of tools beyond the built-in ones, as one workspace has them. */
public final class Extensions {
  private final PythonInterpreter python;
  private final List<ToolSource> sources;

  Extensions(
      Session session, Workspace workspace, Commands commands, Supplier<Set<String>> builtInNames) {
    this.python =
        new PythonInterpreter(commands, session.environment(), session.variables()::values);
    this.sources = List.of(session::addedTools);
  }

  public PythonInterpreter python() {
    return python;
  }

  void prepare(RunContext context) {
    sources.forEach(source -> source.prepare(context));
  }

  List<Tool> tools() {
    return sources.stream().flatMap(source -> source.tools().stream()).toList();
  }
}
