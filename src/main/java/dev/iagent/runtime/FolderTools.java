package dev.iagent.runtime;

import dev.iagent.core.FileChange;
import dev.iagent.core.RunContext;
import dev.iagent.core.Tool;
import dev.iagent.core.ToolSource;
import dev.iagent.mcp.McpServers;
import dev.iagent.settings.Settings;
import dev.iagent.skills.Skills;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tools that come from the notebook's folder, and so outlast a change of workspace. */
final class FolderTools implements ToolSource, AutoCloseable {
  // For the whole process, since a server has a session for each conversation.
  private static final Set<Path> FOLDERS_IN_DOUBT = ConcurrentHashMap.newKeySet();

  private final Session session;
  private final Skills skills;
  private @Nullable McpServers servers;

  FolderTools(Session session) {
    this.session = session;
    this.skills = new Skills(session.folder().resolve("skills"));
  }

  Skills skills() {
    return skills;
  }

  /** The servers, for the user to start. That vouches for whatever their file now says. */
  McpServers serversForUser() {
    FOLDERS_IN_DOUBT.remove(session.folder());
    return servers();
  }

  /** Servers run outside the sandbox, so an agent must not be able to start one of its own. */
  void noteAgentsChanges(List<FileChange> changes, Workspace workspace) {
    Path folder = session.folder();
    // The settings files count too, as they can name another list.
    Set<Path> lists =
        Stream.of(
                session.settings().mcpConfig(),
                folder.resolve(".env"),
                folder.resolve("iagent.yaml"))
            .filter(Files::exists)
            .map(file -> Workspace.at(file.resolveSibling(".")).root().resolve(file.getFileName()))
            .collect(Collectors.toSet());
    if (changes.stream()
        .anyMatch(
            change ->
                lists.stream()
                    .anyMatch(list -> workspace.relative(list).equalsIgnoreCase(change.path())))) {
      FOLDERS_IN_DOUBT.add(folder);
    }
  }

  @Override
  public void prepare(RunContext context) {
    skills.prepare(context);
    if (FOLDERS_IN_DOUBT.contains(session.folder()) && Files.exists(servers().file())) {
      context.notice(
          "The agent may have changed the list of MCP servers. Read it, then run `%mcp` to start them.");
    } else {
      servers().prepare(context);
    }
  }

  @Override
  public List<Tool> tools() {
    return Stream.concat(skills.tools().stream(), servers().tools().stream()).toList();
  }

  @Override
  public synchronized void close() {
    if (servers != null) {
      servers.close();
    }
  }

  private synchronized McpServers servers() {
    Settings settings = session.settings();
    if (servers == null || !servers.file().equals(settings.mcpConfig())) {
      close();
      servers =
          new McpServers(
              settings.mcpConfig(),
              session.environment(),
              settings::variable,
              session.secrets(),
              session.network(),
              () -> session.workbench().extensions().namesBeside(this));
    }
    return servers;
  }
}
