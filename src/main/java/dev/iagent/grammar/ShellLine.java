package dev.iagent.grammar;

import java.util.regex.Pattern;

/** The little that the cell grammar must know of the shell, for {@code !command}. */
final class ShellLine {
  private static final Pattern QUOTED_OR_WIDE_SPACE = Pattern.compile("'[^']*'|\"[^\"]*\"|\u3000");
  private static final Pattern UNFINISHED =
      Pattern.compile("(?<!<)<<-?\\s*[\\p{L}_'\"]|(;\\s*(do|then)|[|{(]|&&)\\s*$");

  private ShellLine() {}

  /** Whether the shell would wait for more: a here-document, or an open loop, block or pipe. */
  static boolean goesOn(String command) {
    return UNFINISHED.matcher(QUOTED_OR_WIDE_SPACE.matcher(command).replaceAll("''")).find();
  }

  /** With a Chinese keyboard's spaces as ordinary ones, except inside quotes. */
  static String withPlainSpaces(String command) {
    return QUOTED_OR_WIDE_SPACE
        .matcher(command)
        .replaceAll(found -> found.group().length() == 1 ? " " : "$0");
  }
}
