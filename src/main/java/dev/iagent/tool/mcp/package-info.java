/** Tools from the Model Context Protocol servers that mcp.json lists. */
package dev.iagent.tool.mcp;
