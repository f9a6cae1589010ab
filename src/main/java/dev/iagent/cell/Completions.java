package dev.iagent.cell;

import java.util.List;
import java.util.Map;

/**
 * Words that could replace the code between two UTF-16 offsets.
 *
 * @param kinds for the words of which that is known
 */
public record Completions(List<String> matches, int start, int end, Map<String, Kind> kinds) {
  /** {@code type} is a word such as "function"; {@code signature} may be empty. */
  public record Kind(String type, String signature) {}

  public Kind kindOf(String match) {
    return kinds.getOrDefault(match, new Kind(match.startsWith("%") ? "magic" : "text", ""));
  }
}
