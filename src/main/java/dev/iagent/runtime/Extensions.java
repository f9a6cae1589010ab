package dev.iagent.runtime;

import dev.iagent.core.RunContext;
import dev.iagent.core.Tool;
import dev.iagent.core.ToolSource;
import dev.iagent.interpreters.PythonInterpreter;
import dev.iagent.knowledge.Knowledge;
import dev.iagent.skills.Skills;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.process.Commands;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The sources of tools beyond the built-in ones, as one workspace has them. */
public final class Extensions {
  private final Session session;
  private final PythonInterpreter python;
  private final Knowledge knowledge;

  Extensions(
      Session session, Workspace workspace, Commands commands, Supplier<Set<String>> builtInNames) {
    this.session = session;
    this.python =
        new PythonInterpreter(commands, session.environment(), session.variables()::values);
    this.knowledge = new Knowledge(workspace.stateFolder(), session.secrets());
  }

  public PythonInterpreter python() {
    return python;
  }

  public Skills skills() {
    return session.folderTools().skills();
  }

  public Knowledge knowledge() {
    return knowledge;
  }

  void prepare(RunContext context) {
    sources().forEach(source -> source.prepare(context));
  }

  List<Tool> tools() {
    return sources().flatMap(source -> source.tools().stream()).toList();
  }

  private Stream<ToolSource> sources() {
    return Stream.of(session::addedTools, skills(), knowledge);
  }
}
