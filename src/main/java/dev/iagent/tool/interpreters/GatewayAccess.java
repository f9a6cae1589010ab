package dev.iagent.tool.interpreters;

import java.util.Map;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/** What leads a provider's client, in the code of a cell, to this kernel. */
public record GatewayAccess(String token, BooleanSupplier on) {
  public static final int MAX_BYTES = 32_000_000;

  public GatewayAccess(BooleanSupplier on) {
    this("iagent-" + UUID.randomUUID(), on);
  }

  /** The environment variables, for a listener at {@code origin}. */
  public Map<String, String> variables(String origin) {
    return Map.ofEntries(
        Map.entry("OPENAI_BASE_URL", origin + "/v1"),
        Map.entry("OPENAI_API_BASE", origin + "/v1"),
        Map.entry("OPENAI_API_KEY", token),
        Map.entry("ANTHROPIC_BASE_URL", origin),
        Map.entry("ANTHROPIC_API_BASE", origin),
        Map.entry("ANTHROPIC_API_KEY", token));
  }
}
