package dev.iagent.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.core.CallContext;
import dev.iagent.core.IagentException;
import dev.iagent.core.Tool;
import dev.iagent.core.ToolResult;
import dev.iagent.core.ToolSpec;

/** One tool of a running server, under the name that models know it by. */
record McpTool(
    ToolSpec spec, Tool.Trust trust, String server, String ownName, ServerClient connection)
    implements Tool {

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) {
    try {
      return Results.read(connection.call(ownName, arguments, context.cancellation()));
    } catch (IagentException e) {
      return ToolResult.failed(
          "failed", "The call to the MCP server " + server + " failed. " + e.getMessage());
    }
  }
}
