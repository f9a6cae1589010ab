package dev.iagent.workspace.process;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One line that a program may redraw, and the cursor's place in it. Colour codes take no room. */
final class TerminalLine {
  private static final String CODE_START = "\033[";

  private static final Pattern CODE = Pattern.compile("\\e\\[[ -?]*+[@-~]");

  private final StringBuilder text = new StringBuilder();
  private int column;
  private String ending = "";

  /** An index into the text, codes included. */
  int column() {
    return column;
  }

  int length() {
    return text.length();
  }

  boolean isBlank() {
    return text.chars().allMatch(character -> character == ' ');
  }

  /** Text at the start replaces the line, so that a short state keeps no tail of a longer one. */
  void write(String more) {
    if (more.isEmpty()) {
      return;
    }
    if (column == 0 || text.indexOf(CODE_START, column) >= 0) {
      eraseRest();
    }
    int end = column;
    for (int left = more.codePointCount(0, more.length()); left > 0 && end < length(); left--) {
      end = text.offsetByCodePoints(end, 1);
    }
    text.replace(column, end, more);
    column += more.length();
  }

  /** It goes at the end, where it covers no text and {@link #eraseRest} keeps it. */
  void addCode(String code) {
    if (column == length()) {
      column += code.length();
    }
    text.append(code);
  }

  /** The codes that end the line stay, since they colour what comes next. */
  void eraseRest() {
    text.delete(column, Math.max(column, beforeCodes(length())));
    column = length();
  }

  void moveTo(int index) {
    column = Math.min(index, length());
    if (column > 0 && column < length() && Character.isLowSurrogate(text.charAt(column))) {
      column--; // The line has changed since the index was taken.
    }
  }

  void left(int count) {
    for (int step = 0; step < count && column > 0; step++) {
      int end = beforeCodes(column);
      column = end == 0 ? 0 : beforeCodes(text.offsetByCodePoints(end, -1));
    }
  }

  void right(int count) {
    for (int step = 0; step < count; step++) {
      while (codeEnd(column) > column) {
        column = codeEnd(column);
      }
      if (column == length()) {
        text.append(' ');
      }
      column = text.offsetByCodePoints(column, 1);
    }
  }

  void endWith(String lineEnd) {
    ending = lineEnd;
  }

  void appendTo(StringBuilder output) {
    output.append(text).append(ending);
  }

  /** Steps back over the codes that end at this index. */
  private int beforeCodes(int index) {
    int start = text.lastIndexOf(CODE_START, index - 1);
    while (start >= 0 && codeEnd(start) == index) {
      index = start;
      start = text.lastIndexOf(CODE_START, index - 1);
    }
    return index;
  }

  /** Where the code that starts at this index ends; the index itself if none does. */
  private int codeEnd(int index) {
    Matcher code = CODE.matcher(text).region(index, length());
    return code.lookingAt() ? code.end() : index;
  }
}
