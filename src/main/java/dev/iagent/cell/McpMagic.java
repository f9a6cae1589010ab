package dev.iagent.cell;

import dev.iagent.cell.render.Table;
import dev.iagent.cell.render.Views;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.tool.mcp.McpServers;
import dev.iagent.tool.mcp.ServerStatus;
import java.util.List;

/** {@code %mcp}. */
final class McpMagic extends Magic {
  private static final Flag RESTART =
      new Flag("restart", "", "Stops the servers and starts them again, failed ones too.");

  McpMagic() {
    super(
        "mcp",
        "[--restart]",
        "Starts the MCP servers of `mcp.json`, and lists them with their tools.",
        Takes.NOTHING,
        List.of(RESTART),
        "%mcp",
        "%mcp --restart");
  }

  @Override
  void run(Invocation call, RunningCell cell) {
    McpServers mcp = cell.session().folderTools().servers();
    List<ServerStatus> servers =
        cell.session()
            .folderTools()
            .survey(call.has(RESTART), cell.session().tools().takenFromServers(), cell.context());
    if (servers.isEmpty()) {
      cell.say(
          "No MCP servers. List them under `mcpServers` in `" + mcp.file().getFileName() + "`.");
      mcp.unreadList().ifPresent(cell.context()::notice);
      return;
    }
    var table =
        Table.of(
            Table.Column.text("Server"), Table.Column.badge("State"), Table.Column.code("Tools"));
    servers.forEach(
        server -> table.row(server.name(), server.state(), String.join(", ", server.tools())));
    cell.show(table);
    servers.stream()
        .filter(server -> !server.problem().isEmpty())
        .forEach(server -> cell.show(Views.verbatim(server.name() + ": " + server.problem())));
  }
}
