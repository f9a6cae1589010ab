package dev.iagent.workspace.tables;

import dev.iagent.util.Cancellation;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a table holds, and what is doubtful in it. No row is ever left out on a guess. */
public final class Profile {
  private static final Pattern TOTAL =
      Pattern.compile(
          "(?iu)(grand |sub-?)?(totals?|sum|average|mean|summe|gesamt\\w*|[合总總小共]\\h*[计計]|总和|汇总|平均值?)\\h*[:：]?");
  private static final int SAMPLE = 10;
  private static final int MAX_COLUMNS = 100;

  private final UnaryOperator<String> mask;
  private final List<Column> columns = new ArrayList<>();
  private final List<List<String>> sample = new ArrayList<>();
  private DataTable table = new DataTable(List.of(), List.of());
  private List<String> last = List.of();
  private long rows;
  private long longRows;
  private long totalRow;

  private Profile(UnaryOperator<String> mask) {
    this.mask = mask;
  }

  /**
   * Empty if the text is not a table.
   *
   * @param mask hides keys, before a cut could split one
   */
  public static Optional<Profile> of(
      Reader csv, UnaryOperator<String> mask, Cancellation cancellation) {
    var profile = new Profile(mask);
    return DataTable.read(
            csv,
            table -> {
              profile.table = table;
              table.header().stream()
                  .limit(MAX_COLUMNS)
                  .forEach(name -> profile.columns.add(new Column()));
              return row -> {
                cancellation.throwIfCancelled();
                profile.add(row);
              };
            })
        .filter(table -> profile.rows > 0)
        .map(table -> profile);
  }

  /** Its size, what each column holds, and its first and last rows. */
  public String text() {
    var lines = new ArrayList<>(table.title());
    lines.add(Texts.count(rows, "row") + ", " + Texts.count(table.header().size(), "column") + ":");
    for (int i = 0; i < columns.size(); i++) {
      lines.add(
          "- " + table.header().get(i) + ": " + columns.get(i).describe(rows, longRows == 0, mask));
    }
    lines.add("The first rows:");
    lines.add(shown(table.header(), 1_000));
    sample.forEach(row -> lines.add(shown(row, 1_000)));
    if (rows > SAMPLE) {
      lines.add("The last row:");
      lines.add(shown(last, 1_000));
    }
    return String.join("\n", lines) + "\n";
  }

  /** The doubts, and the assumptions behind the profile's figures. */
  public List<Text> assumptions(String name) {
    Text end = Text.of("In {0}, the last row, `{1}`, is counted as data.", name, shown(last, 80));
    return Stream.concat(Stream.of(header(name), end), doubts(name).stream()).distinct().toList();
  }

  /** A sentence for each sign that it was misread. */
  public List<Text> doubts(String name) {
    List<Text> doubts = new ArrayList<>();
    if (!table.title().isEmpty() || table.header().stream().anyMatch(Column::isNumber)) {
      doubts.add(header(name));
    }
    if (longRows > 0) {
      doubts.add(
          Text.of(
              "In {0}, the header has fewer cells than {#1} row(s), so values may be cut or in the wrong column.",
              name, longRows));
    }
    if (hasUnits()) {
      doubts.add(Text.of("In {0}, row 1 may hold units, but is counted as data.", name));
    }
    if (totalRow > 0 || columns.stream().anyMatch(Column::endsInSum)) {
      long row = totalRow > 0 ? totalRow : rows;
      doubts.add(Text.of("In {0}, row {1} may be a total, but is counted as data.", name, row));
    }
    String number = columns.stream().flatMap(Column::ambiguousNumber).findFirst().orElse(null);
    if (number != null) {
      doubts.add(
          Text.of(
              "In {0}, the dot in {1} is taken as a decimal point, but may mark thousands.",
              name, number));
    }
    return doubts;
  }

  private Text header(String name) {
    return Text.of("In {0}, the header is taken to be `{1}`.", name, shown(table.header(), 80));
  }

  private void add(List<String> row) {
    last = row;
    if (row.stream().skip(table.header().size()).anyMatch(cell -> !cell.isBlank())) {
      longRows++;
    }
    if (rows++ < SAMPLE) {
      sample.add(row);
    }
    if (totalRow == 0
        && row.stream()
            .filter(cell -> !cell.isBlank())
            .limit(1)
            .anyMatch(cell -> TOTAL.matcher(cell.strip()).matches())) {
      totalRow = rows;
    }
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).add(DataTable.cell(row, i));
    }
  }

  /** Whether the first row has a column's only text, and no number. */
  private boolean hasUnits() {
    List<String> first = sample.get(0);
    return first.stream().noneMatch(Column::isNumber)
        && IntStream.range(0, columns.size())
            .anyMatch(
                i -> columns.get(i).hasNumbersAndOneText() && !DataTable.cell(first, i).isEmpty());
  }

  private String shown(List<String> row, int length) {
    return Texts.cutEnd(mask.apply(DataTable.line(row)), length);
  }
}
