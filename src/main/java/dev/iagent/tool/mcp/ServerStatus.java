package dev.iagent.tool.mcp;

import dev.iagent.util.Text;
import java.util.List;

/**
 * How a server stands.
 *
 * @param state running, failed, stopped or disabled
 * @param tools by the names that models know
 * @param problem why it failed, and which settings of its entry are ignored; else empty
 */
public record ServerStatus(String name, Text state, List<String> tools, Text problem) {}
