package dev.iagent.tool.mcp;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Hands out names that every provider accepts, each once. */
final class ToolNames {
  private static final int MAX_LENGTH = 64;
  private static final Pattern LEGAL =
      Pattern.compile("[A-Za-z_][\\w-]{0," + (MAX_LENGTH - 1) + "}");

  private final Set<String> used;
  private final Map<String, String> owners;

  /** {@code owners} remembers which server has had each name. */
  ToolNames(Set<String> taken, Map<String, String> owners) {
    this.owners = owners;
    used = new HashSet<>(taken);
  }

  /** The tool's own name if it can be had, else one that starts with its server's. */
  String claim(String server, String tool) {
    if (take(tool, server)) {
      return tool;
    }
    String full = server + "_" + tool;
    String plain = full.replaceAll("[^\\w-]+", "_").replaceFirst("^(?=[\\d-])", "_");
    // A hash, rather than a count, so that a name does not pass to another tool when a list
    // changes.
    boolean keepsItsName = tool.matches("\\p{ASCII}*");
    String name = keepsItsName ? plain : hashed(plain, full.hashCode());
    for (int attempt = 0; !take(name, server); attempt++) {
      name = hashed(plain, full.hashCode() + attempt);
    }
    return name;
  }

  private boolean take(String name, String server) {
    return LEGAL.matcher(name).matches()
        && !used.contains(name)
        && owners.computeIfAbsent(name, free -> server).equals(server)
        && used.add(name);
  }

  private static String hashed(String name, int hash) {
    String suffix = "_%08x".formatted(hash);
    return name.substring(0, Math.min(name.length(), MAX_LENGTH - suffix.length())) + suffix;
  }
}
