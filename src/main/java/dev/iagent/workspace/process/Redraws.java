package dev.iagent.workspace.process;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Follows the cursor through output that was meant for a terminal, and passes on the last state of
 * each line. Colours, CRLF and all else that moves or erases nothing pass unchanged.
 */
public final class Redraws implements Consumer<String>, AutoCloseable {
  private static final char ESCAPE = '\033';
  private static final int LINES_IN_REACH = 200;
  private static final int MAX_LINE_LENGTH = 20_000;
  // The group is there if the code is whole.
  private static final Pattern CODE =
      Pattern.compile("\\e(?:([78M]|\\[[ -?]{0,62}[@-~])|\\[[ -?]{0,62})?");

  private final Consumer<String> sink;
  private final List<TerminalLine> lines = new ArrayList<>(List.of(new TerminalLine()));

  private final StringBuilder settled = new StringBuilder();
  private String startOfCode = "";
  private int row;
  private boolean afterReturn;
  private TerminalLine savedLine = lines.get(0);
  private int savedColumn;

  Redraws(Consumer<String> sink) {
    this.sink = sink;
  }

  public static String lastState(String printed) {
    if (printed.indexOf(ESCAPE) < 0 && printed.indexOf('\r') < 0 && printed.indexOf('\b') < 0) {
      return printed;
    }
    var text = new StringBuilder();
    try (var redraws = new Redraws(text::append)) {
      redraws.accept(printed);
    }
    return text.toString();
  }

  public static String withoutColours(String printed) {
    return printed.replaceAll("\\e\\[[\\d;]*m", "");
  }

  @Override
  public void accept(String piece) {
    String text = startOfCode.concat(piece);
    startOfCode = "";
    for (int at = 0; at < text.length(); ) {
      char next = text.charAt(at);
      int end = at + 1;
      switch (next) {
        case '\n' -> newLine(afterReturn ? "\r\n" : "\n");
        case '\r' -> line().moveTo(0);
        case '\b' -> line().left(1);
        case ESCAPE -> end = readCode(text, at);
        default -> end = writeText(text, at);
      }
      if (line().length() > MAX_LINE_LENGTH) {
        settleAll();
      }
      afterReturn = next == '\r';
      at = end;
    }
    pass();
  }

  /** Passes on the lines above the cursor, which can then no longer be redrawn. */
  void flushLines() {
    settle(row);
    pass();
  }

  /** Passes on everything as it now stands. */
  void flush() {
    settleAll();
    pass();
  }

  @Override
  public void close() {
    line().write(startOfCode);
    startOfCode = "";
    flush();
  }

  private static boolean isControl(char character) {
    return character == '\n' || character == '\r' || character == '\b' || character == ESCAPE;
  }

  private int writeText(String piece, int start) {
    int end = start;
    while (end < piece.length() && !isControl(piece.charAt(end))) {
      end++;
    }
    line().write(piece.substring(start, end));
    return end;
  }

  private void newLine(String ending) {
    if (row == lines.size() - 1) {
      line().endWith(ending);
      lines.add(new TerminalLine());
    }
    row++;
    line().moveTo(0);
    if (row > 2 * LINES_IN_REACH) {
      settle(LINES_IN_REACH);
    }
  }

  /** A code that the text ends in waits for the rest. A faulty one is only text. */
  private int readCode(String text, int start) {
    Matcher code = CODE.matcher(text);
    if (code.find(start) && code.group(1) != null) {
      obey(code.group());
    } else if (code.end() == text.length()) {
      startOfCode = code.group();
    } else {
      line().write(code.group());
    }
    return code.end();
  }

  private void obey(String whole) {
    String name = whole.substring(1);
    int number = 0;
    if (name.matches("\\[\\d{1,4}[A-GJK]")) {
      number = Integer.parseInt(name, 1, name.length() - 1, 10);
      name = "[" + name.charAt(name.length() - 1);
    }
    int count = Math.max(1, number);
    switch (name) {
      case "[A", "M" -> moveToRow(row - count, line().column() == 0);
      case "[B" -> moveToRow(row + count, line().column() == 0);
      case "[C" -> line().right(count);
      case "[D" -> line().left(count);
      case "[E" -> moveToRow(row + count, true);
      case "[F" -> moveToRow(row - count, true);
      case "[G" -> {
        line().moveTo(0);
        line().right(count - 1);
      }
      case "[J" -> {
        if (number == 0) { // To clear the whole screen is no reason to lose what was on it.
          line().eraseRest();
          dropLinesBelow();
        }
      }
      case "[K" -> {
        if (number > 0) {
          line().moveTo(0);
        }
        line().eraseRest();
      }
      case "7", "[s" -> {
        savedLine = line();
        savedColumn = line().column();
      }
      case "8", "[u" -> {
        if (lines.contains(savedLine)) {
          row = lines.indexOf(savedLine);
          line().moveTo(savedColumn);
        }
      }
      case "[?25l", "[?25h" -> {} // They hide and show the cursor.
      default -> line().addCode(whole);
    }
  }

  private void moveToRow(int wanted, boolean atStart) {
    row = Math.max(0, Math.min(wanted, lines.size() - 1));
    line().moveTo(atStart ? 0 : line().length());
  }

  private void dropLinesBelow() {
    lines.subList(row + 1, lines.size()).clear();
    line().endWith("");
  }

  private void settleAll() {
    // A bar that removes itself leaves spaces from the cursor on.
    while (lines.size() - 1 > row && lines.get(lines.size() - 1).isBlank()) {
      lines.remove(lines.size() - 1);
    }
    if (line().column() == 0 && line().isBlank()) {
      line().eraseRest();
    }
    settle(lines.size());
    lines.add(new TerminalLine());
    row = 0;
  }

  private void settle(int count) {
    List<TerminalLine> done = lines.subList(0, count);
    done.forEach(line -> line.appendTo(settled));
    done.clear();
    row -= count;
  }

  private void pass() {
    if (!settled.isEmpty()) {
      sink.accept(settled.toString());
      settled.setLength(0);
    }
  }

  private TerminalLine line() {
    return lines.get(row);
  }
}
