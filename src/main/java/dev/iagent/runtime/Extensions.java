package dev.iagent.runtime;

import dev.iagent.core.RunContext;
import dev.iagent.core.Tool;
import dev.iagent.core.ToolSource;
import dev.iagent.interpreters.PythonInterpreter;
import dev.iagent.knowledge.Knowledge;
import dev.iagent.mcp.McpServers;
import dev.iagent.skills.Skills;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.process.Commands;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The sources of tools beyond the built-in ones, as one workspace has them. */
public final class Extensions {
  private final Session session;
  private final Supplier<Set<String>> builtInNames;
  private final PythonInterpreter python;
  private final Knowledge knowledge;

  Extensions(
      Session session, Workspace workspace, Commands commands, Supplier<Set<String>> builtInNames) {
    this.session = session;
    this.builtInNames = builtInNames;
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

  /** For the user to start and look at. */
  public McpServers mcp() {
    return session.folderTools().serversForUser();
  }

  /** The names that a server's tool may not have. */
  Set<String> namesBesideServers() {
    Stream<String> own = session.addedTools().stream().map(tool -> tool.spec().name());
    return Stream.concat(reservedNames().stream(), own).collect(Collectors.toSet());
  }

  /** Those of the built-in tools, even of the ones that are offered only at times. */
  private Set<String> reservedNames() {
    Set<String> names = new HashSet<>(builtInNames.get());
    names.addAll(List.of("get_skill", "search_knowledge", "java"));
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
    return Stream.of(session::addedTools, knowledge, session.folderTools());
  }
}
