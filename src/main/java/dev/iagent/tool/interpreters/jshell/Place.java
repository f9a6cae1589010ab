package dev.iagent.tool.interpreters.jshell;

/** A position in the code of a cell. */
record Place(int cell, String code, int offset) {
  private static final int MAX_QUOTED = 200;

  Place plus(long characters) {
    return new Place(cell, code, (int) Math.min(code.length(), offset + Math.max(0, characters)));
  }

  /** The same position, in code that has some text put in further on. */
  Place inserting(int further, String text) {
    return new Place(
        cell, new StringBuilder(code).insert(offset + further, text).toString(), offset);
  }

  /** The line's number, and under that its text. */
  String describe() {
    long number = 1 + code.chars().limit(offset).filter(character -> character == '\n').count();
    String line = line().strip();
    String quoted = line.length() > MAX_QUOTED ? line.substring(0, MAX_QUOTED) + "…" : line;
    return "<cell " + cell + ">, line " + number + "\n    " + quoted;
  }

  /** The same, with a mark under the very character. */
  String pointOut() {
    String before = code.substring(lineStart(), offset).stripLeading();
    // A Chinese character is as wide as a full-width space.
    String blank = before.replaceAll("[\\u2e80-\\uffee]", "\u3000").replaceAll("[^\t\u3000]", " ");
    return describe() + (before.length() < MAX_QUOTED ? "\n    " + blank + "^" : "");
  }

  String line() {
    return code.substring(lineStart()).lines().findFirst().orElse("");
  }

  private int lineStart() {
    return code.lastIndexOf('\n', offset - 1) + 1;
  }
}
