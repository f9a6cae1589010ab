package dev.iagent.grammar;

/** Finds where a JSON object or array ends, without judging what is inside. */
final class Brackets {
  private Brackets() {}

  /** The offset just past the bracket that closes the one at {@code start}, or -1. */
  static int end(String text, int start) {
    int depth = 0;
    boolean inString = false;
    for (int i = start; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"') {
        inString = !inString;
      } else if (inString) {
        i += c == '\\' ? 1 : 0;
      } else if (c == '{' || c == '[') {
        depth++;
      } else if ((c == '}' || c == ']') && --depth == 0) {
        return i + 1;
      }
    }
    return -1;
  }
}
