package dev.iagent.render;

import static java.util.stream.Collectors.joining;

import dev.iagent.core.Texts;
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
  private static final List<Accent> BADGES =
      List.of(Accent.VIOLET, Accent.TEAL, Accent.BLUE, Accent.AMBER, Accent.GREEN);

  private final List<Column> columns;
  private final List<List<String>> rows = new ArrayList<>();
  private long rowsLeftOut;

  /** A column's title, and how its cells look. */
  public static final class Column {
    private final String title;
    private final boolean alignRight;
    private final Function<String, Html> look;

    private Column(String title, boolean alignRight, Function<String, Html> look) {
      this.title = title;
      this.alignRight = alignRight;
      this.look = look;
    }

    public static Column text(String title) {
      return new Column(
          title, false, cell -> cell.contains("\n") ? Style.AS_TYPED.of(cell) : Html.of(cell));
    }

    public static Column code(String title) {
      return new Column(title, false, Style.MONO::of);
    }

    /** Equal values get the same colour. */
    public static Column badge(String title) {
      return new Column(
          title,
          false,
          cell -> Style.badge(BADGES.get(Math.floorMod(cell.hashCode(), BADGES.size()))).of(cell));
    }

    public static Column number(String title) {
      return new Column(title, true, Html::of);
    }

    public static Column quiet(String title) {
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

  public Output output() {
    return block().output();
  }

  Block block() {
    List<String> titles = columns.stream().map(column -> column.title).toList();
    Html html =
        Style.WIDE_TABLE.of(
            htmlRow(titles, true), rows.stream().map(row -> htmlRow(row, false)).toList());
    return Block.stack(
        new Block(Style.SCROLLER.of(html), text(titles)), Layout.more(rowsLeftOut, "row"));
  }

  private Html htmlRow(List<String> row, boolean header) {
    var cells = new ArrayList<Html>();
    for (int i = 0; i < row.size(); i++) {
      Column column = columns.get(i);
      String cell = row.get(i);
      Html content = header || cell.isEmpty() ? Html.of(cell) : column.look.apply(cell);
      cells.add(Style.cell(header, column.alignRight ? "right" : "left").of(content));
    }
    return Style.TABLE_ROW.of(cells);
  }

  private String text(List<String> titles) {
    List<List<String>> lines =
        Stream.concat(Stream.of(titles), rows.stream())
            .map(row -> row.stream().map(cell -> cell.replaceAll("\\s+", " ")).toList())
            .toList();
    int[] widths = new int[columns.size()];
    for (List<String> line : lines) {
      Arrays.setAll(
          widths, i -> Math.min(MAX_PADDED_WIDTH, Math.max(widths[i], Plain.width(line.get(i)))));
    }
    return lines.stream().map(line -> textRow(line, widths)).collect(joining("\n"));
  }

  private String textRow(List<String> row, int[] widths) {
    return IntStream.range(0, widths.length)
        .mapToObj(i -> Plain.pad(row.get(i), widths[i], columns.get(i).alignRight))
        .collect(joining("  "))
        .stripTrailing();
  }
}
