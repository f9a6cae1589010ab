package dev.iagent.interpreters.jshell;

import dev.iagent.core.Texts;

/** A position in the code of a cell. */
record Place(int cell, String code, int offset) {

  Place plus(long characters) {
    return new Place(cell, code, (int) Math.min(code.length(), offset + Math.max(0, characters)));
  }

  /** The start of a later line. */
  Place down(int lines) {
    int start = offset;
    for (int i = 0; i < lines && code.indexOf('\n', start) >= 0; i++) {
      start = code.indexOf('\n', start) + 1;
    }
    return new Place(cell, code, start);
  }

  /** The line's number, and under that its text. */
  String describe() {
    long line = 1 + code.chars().limit(offset).filter(character -> character == '\n').count();
    String text =
        code.substring(code.lastIndexOf('\n', offset - 1) + 1).lines().findFirst().orElse("");
    return "<cell " + cell + ">, line " + line + "\n    " + Texts.cutEnd(text.strip(), 200);
  }
}
