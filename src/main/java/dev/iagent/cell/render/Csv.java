package dev.iagent.cell.render;

import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.tables.DataTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The first rows of a CSV file, as a table. */
final class Csv {
  private static final int MAX_ROWS = 30;
  private static final int MAX_COLUMNS = 20;
  private static final Pattern NUMBER = Pattern.compile("[-+]?[\\d.,]*%?");

  private Csv() {}

  /** Empty if the text is not CSV after all. */
  static Optional<Block> draw(String text, Viewer viewer) {
    List<List<String>> rows = new ArrayList<>();
    return DataTable.parse(text, rows).map(data -> draw(data, rows, viewer));
  }

  private static Block draw(DataTable data, List<List<String>> all, Viewer viewer) {
    List<List<String>> rows = all.stream().limit(MAX_ROWS).toList();
    int widest = Math.max(data.header().size(), rows.stream().mapToInt(List::size).max().orElse(0));
    int width = Math.min(widest, MAX_COLUMNS);
    Table table =
        Table.of(
            IntStream.range(0, width)
                .mapToObj(i -> column(cell(data.header(), i), rows, i))
                .toArray(Table.Column[]::new));
    rows.forEach(
        row ->
            table.row(
                IntStream.range(0, width).mapToObj(i -> cell(row, i)).toArray(String[]::new)));
    return Block.stack(
        Block.stack(
            data.title().stream()
                .map(line -> Block.of(Style.LINE_OF_TEXT, Texts.cutEnd(line, 200)))
                .toList()),
        table.block(Style.TABLE, viewer).inside(Style.INSET),
        Layout.more(all.size() - rows.size(), "… {#0} more row(s)", viewer),
        Layout.more(widest - width, "… {#0} more column(s)", viewer));
  }

  private static Table.Column column(String title, List<List<String>> rows, int index) {
    return rows.stream().allMatch(row -> NUMBER.matcher(cell(row, index)).matches())
        ? Table.Column.number(Text.verbatim(title))
        : Table.Column.text(Text.verbatim(title));
  }

  private static String cell(List<String> row, int index) {
    return Texts.cutEnd(DataTable.cell(row, index), 200);
  }
}
