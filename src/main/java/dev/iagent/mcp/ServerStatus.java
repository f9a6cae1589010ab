package dev.iagent.mcp;

import java.util.List;

/**
 * How a server stands.
 *
 * @param state running, failed, stopped or disabled
 * @param tools by the names that models know
 * @param problem why it failed; else empty
 */
public record ServerStatus(String name, String state, List<String> tools, String problem) {}
