package dev.iagent.cell;

import dev.iagent.cell.render.Table;
import dev.iagent.cell.render.Views;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.session.FolderTools;
import dev.iagent.session.ToolRegistry;
import dev.iagent.tool.mcp.McpServers;
import dev.iagent.tool.mcp.ServerStatus;
import dev.iagent.util.Text;
import java.util.List;

/** {@code %mcp}. */
record McpMagic(FolderTools folderTools, ToolRegistry tools) implements Magic {
  private static final Flag RESTART =
      new Flag("restart", "", "Stops the servers and starts them again, failed ones too.");

  @Override
  public Declaration declaration() {
    return new Declaration(
        "%mcp [--restart]",
        "Starts the MCP servers of `mcp.json`, and lists them with their tools.",
        Takes.NOTHING,
        List.of(RESTART),
        "%mcp",
        "%mcp --restart");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    McpServers mcp = folderTools.servers();
    List<ServerStatus> servers =
        folderTools.survey(call.has(RESTART), tools.takenFromServers(), cell.context());
    if (servers.isEmpty()) {
      cell.say("No MCP servers. List them under `mcpServers` in `{0}`.", mcp.file().getFileName());
      mcp.unreadList().ifPresent(cell.context()::notice);
      return;
    }
    var table =
        Table.of(
            Table.Column.text(Text.of("Server")),
            Table.Column.badge(Text.of("State")),
            Table.Column.code(Text.of("Tools")));
    for (ServerStatus server : servers) {
      table.row(server.name(), cell.words(server.state()), String.join(", ", server.tools()));
    }
    cell.show(table);
    for (ServerStatus server : servers) {
      if (!server.problem().isEmpty()) {
        cell.show(Views.verbatim(server.name() + ": " + cell.words(server.problem())));
      }
    }
  }
}
