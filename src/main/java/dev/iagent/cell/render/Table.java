package dev.iagent.cell.render;

import static java.util.stream.Collectors.joining;

import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table of text, built a row at a time. */
public final class Table {
  private static final int MAX_ROWS = 300;
  private static final int MAX_CELL_LENGTH = 2_000;
  // One long cell should not push every row's next column off a terminal.
  private static final int MAX_PADDED_WIDTH = 60;
  private static final int MAX_SNUG_WIDTH = 20;
  private static final List<Accent> BADGES =
      List.of(Accent.VIOLET, Accent.TEAL, Accent.BLUE, Accent.AMBER, Accent.GREEN);

  private final List<Column> columns;
  private final List<List<String>> rows = new ArrayList<>();
  private long rowsLeftOut;

  /** A column's title, and how its cells look. */
  public record Column(Text title, boolean alignRight, Function<String, Html> look) {

    public static Column text(Text title) {
      return new Column(
          title, false, cell -> cell.contains("\n") ? Style.AS_TYPED.of(cell) : Html.of(cell));
    }

    public static Column code(Text title) {
      return new Column(title, false, Style.MONO::of);
    }

    /** Equal values get the same colour. */
    public static Column badge(Text title) {
      return new Column(
          title,
          false,
          cell -> Style.badge(BADGES.get(Math.floorMod(cell.hashCode(), BADGES.size()))).of(cell));
    }

    public static Column number(Text title) {
      return new Column(title, true, Html::of);
    }

    public static Column quiet(Text title) {
      return new Column(title, false, Style.QUIET::of);
    }
  }

  private Table(List<Column> columns) {
    this.columns = columns;
  }

  public static Table of(Column... columns) {
    return new Table(List.of(columns));
  }

  /** Adds a row, with one cell for each column. */
  public Table row(String... cells) {
    if (cells.length != columns.size()) {
      throw new IllegalArgumentException(
          cells.length + " cells for " + columns.size() + " columns");
    }
    if (rows.size() < MAX_ROWS) {
      rows.add(Arrays.stream(cells).map(cell -> Texts.cutEnd(cell, MAX_CELL_LENGTH)).toList());
    } else {
      rowsLeftOut++;
    }
    return this;
  }

  public Output output(Viewer viewer) {
    return block(Style.WIDE_TABLE, viewer).output();
  }

  Block block(Html.Tag table, Viewer viewer) {
    List<String> titles = columns.stream().map(column -> viewer.say(column.title())).toList();
    List<List<String>> lines =
        Stream.concat(Stream.of(titles), rows.stream())
            .map(row -> row.stream().map(cell -> cell.replaceAll("\\s+", " ")).toList())
            .toList();
    int[] widths = IntStream.range(0, columns.size()).map(i -> width(lines, i)).toArray();
    Html html =
        table.of(
            htmlRow(titles, true, widths),
            rows.stream().map(row -> htmlRow(row, false, widths)).toList());
    String text = lines.stream().map(line -> textRow(line, widths)).collect(joining("\n"));
    return Block.stack(
        new Block(Style.SCROLLER.of(html), text),
        Layout.more(rowsLeftOut, "… {#0} more row(s)", viewer));
  }

  private static int width(List<List<String>> lines, int column) {
    int widest = lines.stream().mapToInt(line -> Plain.width(line.get(column))).max().orElse(0);
    return Math.min(widest, MAX_PADDED_WIDTH);
  }

  private Html htmlRow(List<String> row, boolean header, int[] widths) {
    int widest = Arrays.stream(widths).max().orElse(0);
    var cells = new ArrayList<Html>();
    for (int i = 0; i < row.size(); i++) {
      Column column = columns.get(i);
      String text = row.get(i);
      Html.Tag cell = Style.cell(header, column.alignRight ? "right" : "left");
      boolean snug = widths[i] <= MAX_SNUG_WIDTH && widths[i] < widest;
      Html content = header || text.isEmpty() ? Html.of(text) : column.look.apply(text);
      cells.add((snug ? Style.snug(cell) : cell).of(content));
    }
    return Style.TABLE_ROW.of(cells);
  }

  private String textRow(List<String> row, int[] widths) {
    return IntStream.range(0, widths.length)
        .mapToObj(i -> Plain.pad(row.get(i), widths[i], columns.get(i).alignRight))
        .collect(joining("  "))
        .stripTrailing();
  }
}
