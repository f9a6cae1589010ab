package dev.iagent.session;

import dev.iagent.agent.RunContext;
import dev.iagent.session.settings.DotEnv;
import dev.iagent.session.settings.Repository;
import dev.iagent.session.settings.Settings;
import dev.iagent.session.trust.Trust;
import dev.iagent.tool.mcp.McpServers;
import dev.iagent.tool.mcp.Relocation;
import dev.iagent.tool.mcp.ServerEnvironment;
import dev.iagent.tool.mcp.ServerStatus;
import dev.iagent.tool.skills.Skills;
import dev.iagent.util.net.Network;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tools that come from the notebook's folder, and so outlast a change of workspace. */
public final class FolderTools implements AutoCloseable {
  private final Settings settings;
  private final Trust trust;
  private final Network network;
  private final Relocation relocation;
  private final Skills skills;
  private @Nullable McpServers servers;

  FolderTools(Settings settings, Trust trust, Network network, Relocation relocation) {
    this.network = network;
    this.settings = settings;
    this.trust = trust;
    this.relocation = relocation;
    this.skills = new Skills(settings.folder(), new Repository(settings)::skillFolders);
  }

  static Trust trustFor(Settings settings, Network network) {
    return new Trust(
        settings, list -> serversOf(list, settings, network, Relocation.NONE).launches());
  }

  public Skills skills() {
    return skills;
  }

  /** Starts the servers for %mcp, and says how each stands. */
  public List<ServerStatus> survey(boolean restart, Set<String> taken, RunContext context) {
    trust.settleTypedServers();
    return servers().survey(restart, trust::mayStart, taken, context);
  }

  public synchronized McpServers servers() {
    Path file = settings.mcpConfig();
    if (servers == null || !servers.file().equals(file)) {
      close();
      servers = serversOf(file, settings, network, relocation);
    }
    return servers;
  }

  /** Gets ready for a cell that needs the tools. What goes wrong is a notice, and not an error. */
  void start(RunContext context) {
    skills.reportBroken(context);
    trust.settleServers();
    servers().start(trust::mayStart, context);
  }

  @Override
  public synchronized void close() {
    if (servers != null) {
      servers.close();
    }
  }

  private static McpServers serversOf(
      Path file, Settings settings, Network network, Relocation relocation) {
    return new McpServers(
        file,
        new ServerEnvironment(
            settings.environment(),
            settings::variable,
            DotEnv::variables,
            settings.secrets(),
            network,
            settings.folder(),
            file,
            relocation));
  }
}
