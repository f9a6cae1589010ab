package dev.iagent.util;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jsoup.nodes.Element;

/** Lays out a table as Markdown, a row at a time, with merged cells kept in their columns. */
public final class HtmlTable {
  /** Stands in a cell that is merged with the one above. */
  public static final String AS_ABOVE = "[as above]";

  /** For each column, how many rows its latest cell and those before it have taken. */
  private final Map<Integer, Integer> taken = new HashMap<>();

  private final List<String> cells = new ArrayList<>();
  private int row;

  HtmlTable() {}

  void add(Element cell, String text) {
    passMerged();
    // A table within the cell loses its rule, and keeps its rows and cells apart.
    String line =
        text.strip()
            .replaceAll("\n[-|]+(?=\n|$)", "")
            .replace("|", "\\|")
            .replaceAll("\\s*\n\\s*", "<br>");
    for (int i = 0; i < span(cell, "colspan"); i++) {
      taken.put(cells.size(), row + span(cell, "rowspan"));
      cells.add(i == 0 ? line : "");
    }
  }

  /** The row's line, after the line breaks that it needs. */
  String endRow() {
    passMerged();
    String line = "| " + String.join(" | ", cells) + " |";
    String lines = row++ == 0 ? "\n\n" + line + "\n|" + "---|".repeat(cells.size()) : "\n" + line;
    cells.clear();
    return lines;
  }

  private void passMerged() {
    while (taken.getOrDefault(cells.size(), 0) > row) {
      cells.add(AS_ABOVE);
    }
  }

  private static int span(Element cell, String name) {
    return cell.attr(name).matches("[1-9]\\d?") ? Integer.parseInt(cell.attr(name)) : 1;
  }
}
