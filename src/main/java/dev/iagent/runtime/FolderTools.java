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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tools that come from the notebook's folder, and so outlast a change of workspace. */
final class FolderTools implements ToolSource, AutoCloseable {
  private final Session session;
  private final Skills skills;
  private @Nullable McpServers servers;
  private volatile boolean agentChangedServers;

  FolderTools(Session session) {
    this.session = session;
    this.skills = new Skills(session.folder().resolve("skills"));
  }

  Skills skills() {
    return skills;
  }

  /** The servers, for the user to start. That vouches for whatever their file now says. */
  McpServers serversForUser() {
    agentChangedServers = false;
    return servers();
  }

  /** Servers run outside the sandbox, so an agent must not be able to start one of its own. */
  void noteAgentsChanges(List<FileChange> changes, Workspace workspace) {
    Path file = session.settings().mcpConfig();
    Path folder = file.resolveSibling(".");
    if (Files.isDirectory(folder)) {
      String name = workspace.relative(Workspace.at(folder).root().resolve(file.getFileName()));
      if (changes.stream().anyMatch(change -> change.path().equalsIgnoreCase(name))) {
        agentChangedServers = true;
      }
    }
  }

  @Override
  public void prepare(RunContext context) {
    skills.prepare(context);
    if (agentChangedServers) {
      context.notice(
          "The agent changed the list of MCP servers. Read it, then run `%mcp` to start them.");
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
              () -> session.workbench().extensions().namesBeside(this));
    }
    return servers;
  }
}
