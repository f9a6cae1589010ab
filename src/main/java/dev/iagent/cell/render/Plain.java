package dev.iagent.cell.render;

import static java.util.stream.Collectors.joining;

import dev.iagent.util.Texts;
import java.util.regex.Pattern;

/** Text as a terminal shows it. */
final class Plain {
  private static final Pattern SPACES = Pattern.compile("\\s+");
  private static final int PICTURE_OF_NUL = 0x2400;
  private static final Pattern WIDE =
      Pattern.compile(
          "[\\u1100-\\u115F\\u2E80-\\uA4CF\\uAC00-\\uD7A3\\uF900-\\uFAFF\\uFE30-\\uFE6F"
              + "\\uFF00-\\uFF60\\uFFE0-\\uFFE6\\x{1F300}-\\x{1FAFF}\\x{20000}-\\x{3FFFD}]");

  private Plain() {}

  /** Swaps control characters, which would drive a terminal or vanish in a page, for pictures. */
  static String printable(String text) {
    char[] letters = text.replace("\r\n", "\n").toCharArray();
    for (int i = 0; i < letters.length; i++) {
      char c = letters[i];
      if (Character.isISOControl(c) && c != '\n' && c != '\t') {
        letters[i] = c < ' ' ? (char) (PICTURE_OF_NUL + c) : '\uFFFD';
      }
    }
    return new String(letters);
  }

  static String oneLine(String text, int limit) {
    String start = Texts.cutEnd(text.strip(), limit);
    return SPACES.matcher(start).replaceAll(" ");
  }

  static String indent(String text) {
    return text.lines().map(line -> line.isEmpty() ? "" : "  " + line).collect(joining("\n"));
  }

  /** The end of text that is still arriving. */
  static String tail(String text, int lines, int characters) {
    String end = text.stripTrailing();
    int start = end.length();
    for (int n = 0; n < lines && start >= 0; n++) {
      start = end.lastIndexOf('\n', start - 1);
    }
    start = Math.max(start + 1, end.length() - characters);
    if (start == 0) {
      return end;
    }
    return "…" + end.substring(Character.isLowSurrogate(end.charAt(start)) ? start + 1 : start);
  }

  /** Counts columns, of which a Chinese character takes two. */
  static int width(String text) {
    return text.codePointCount(0, text.length()) + (int) WIDE.matcher(text).results().count();
  }

  /** Cut or padded to just so many columns. */
  static String fit(String text, int columns) {
    String cut = text;
    for (int length = columns - 1; width(cut) > columns; length--) {
      cut = Texts.cutEnd(text, length);
    }
    return pad(cut, columns, false);
  }

  static String pad(String text, int columns, boolean alignRight) {
    String gap = " ".repeat(Math.max(0, columns - width(text)));
    return alignRight ? gap + text : text + gap;
  }
}
