package dev.iagent.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.core.RunContext;
import dev.iagent.core.Tool;
import dev.iagent.core.ToolSource;
import dev.iagent.interpreters.JavaInterpreter;
import dev.iagent.interpreters.PythonInterpreter;
import dev.iagent.knowledge.Knowledge;
import dev.iagent.mcp.McpServers;
import dev.iagent.skills.Skills;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.process.Commands;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The sources of tools beyond the built-in ones, as one workspace has them. */
public final class Extensions {
  private final Session session;
  private final Supplier<Set<String>> builtInNames;
  private final PythonInterpreter python;
  private final JavaInterpreter java;
  private final Knowledge knowledge;

  Extensions(
      Session session, Workspace workspace, Commands commands, Supplier<Set<String>> builtInNames) {
    this.session = session;
    this.builtInNames = builtInNames;
    Supplier<Map<String, JsonNode>> variables = session.variables()::values;
    Map<String, String> environment = session.environment();
    this.python =
        new PythonInterpreter(commands, environment, variables, () -> namesBeside(python()));
    this.java = new JavaInterpreter(commands, environment, variables, () -> namesBeside(java()));
    this.knowledge = new Knowledge(workspace.stateFolder(), session.secrets());
  }

  public PythonInterpreter python() {
    return python;
  }

  public JavaInterpreter java() {
    return java;
  }

  /** The tools that cells have defined. */
  List<Tool> cellTools() {
    return Stream.concat(python.tools().stream(), java.tools().stream()).toList();
  }

  public Skills skills() {
    return session.folderTools().skills();
  }

  /** For the user to start and look at. */
  public McpServers mcp() {
    return session.folderTools().serversForUser();
  }

  /** The names that a tool of one source may not have, since others have or may come to. */
  Set<String> namesBeside(ToolSource asking) {
    Set<String> names = new HashSet<>(builtInNames.get());
    names.addAll(List.of("get_skill", "search_knowledge", "java"));
    names.addAll(session.agents().names());
    sources()
        .filter(source -> !source.equals(asking))
        .flatMap(source -> source.tools().stream())
        .forEach(tool -> names.add(tool.spec().name()));
    return names;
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
    return Stream.of(session::addedTools, python, java, knowledge, session.folderTools());
  }
}
