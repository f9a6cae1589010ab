package dev.iagent.workspace.tables;

import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The head of a CSV file, as people really save one.
 *
 * @param title the lines above the header
 */
public record DataTable(List<String> title, List<String> header) {
  /** In a workbook's text, this line ends a sheet's cells, if anything follows them. */
  public static final String NOTES = "[Besides the cells]";

  private static final Pattern SECTION =
      Pattern.compile("(?m)^(?=(\\[Sheet .*]|" + Pattern.quote(NOTES) + ")$)");
  private static final Pattern DECLARED = Pattern.compile("(?i)\"?sep=(.)\"?\\R");
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[,;|\t\"\n]|^\\[");
  private static final CsvMapper CSV = new CsvMapper().enable(CsvParser.Feature.WRAP_AS_ARRAY);
  private static final int LINES_TO_JUDGE = 30;
  private static final int CHARACTERS_TO_JUDGE = 500_000;

  /** Empty if the text is not CSV after all, as when a quote is never closed. */
  public static Optional<DataTable> parse(String text, List<List<String>> rows) {
    return read(new StringReader(text), table -> rows::add);
  }

  /** The same for a text of any length. Each row goes to the reader that is made for the head. */
  public static Optional<DataTable> read(
      Reader source, Function<DataTable, Consumer<List<String>>> reader) {
    var text = new BufferedReader(source);
    try {
      text.mark(CHARACTERS_TO_JUDGE + 1);
      var buffer = new char[CHARACTERS_TO_JUDGE];
      String start = new String(buffer, 0, Math.max(0, text.read(buffer)));
      text.reset();
      Matcher declared = DECLARED.matcher(start);
      int skipped = (int) text.skip(declared.lookingAt() ? declared.end() : 0);
      char separator = skipped > 0 ? declared.group(1).charAt(0) : separator(start);
      List<List<String>> first = firstRows(start.substring(skipped), separator);
      if (first.isEmpty()) {
        return Optional.empty();
      }
      int titles = titles(first);
      var table =
          new DataTable(
              first.stream().limit(titles).map(row -> String.join("", row).strip()).toList(),
              first.get(titles).stream().map(String::strip).toList());
      Consumer<List<String>> each = reader.apply(table);
      MappingIterator<List<String>> rows = rows(text, separator);
      for (long seen = 0; rows.hasNextValue(); ) {
        List<String> row = rows.nextValue();
        if (filled(row) > 0 && seen++ > titles) {
          // Under a header of one column, a comma is part of the value, unless it was declared.
          each.accept(
              table.header.size() == 1 && skipped == 0
                  ? List.of(String.join("" + separator, row))
                  : row);
        }
      }
      return Optional.of(table);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** The text of a workbook, cut before each sheet's cells and after them. */
  public static List<String> sections(String text) {
    return SECTION.splitAsStream(text).filter(section -> !section.isBlank()).toList();
  }

  /** A sheet's section as CSV, whose separator needs no guess. */
  public static String csvOf(String sheet) {
    return "sep=," + sheet.substring(sheet.indexOf('\n'));
  }

  /** One row, as a line of CSV. */
  public static String line(List<String> cells) {
    return cells.stream()
        .map(
            cell ->
                NEEDS_QUOTES.matcher(cell).find() ? '"' + cell.replace("\"", "\"\"") + '"' : cell)
        .collect(Collectors.joining(","));
  }

  /** Empty where a row is short. */
  public static String cell(List<String> row, int column) {
    return column < row.size() ? row.get(column).strip() : "";
  }

  /** A title fills one cell, above a header and rows that fill several. */
  private static int titles(List<List<String>> rows) {
    int titles = (int) rows.stream().takeWhile(DataTable::isTitle).count();
    long wide = rows.stream().filter(row -> filled(row) > 1).count();
    return wide > 1 && 2 * wide >= rows.size() - titles && !isOneValue(rows.get(titles))
        ? titles
        : 0;
  }

  // pandas writes an index and one column under a header whose first cell is blank.
  private static boolean isTitle(List<String> row) {
    return filled(row) == 1 && !(row.size() == 2 && row.get(0).isBlank());
  }

  /** Whether the separator has only cut a sentence or a number, as in "Yes, please" or "1,5". */
  private static boolean isOneValue(List<String> row) {
    return String.join("\n", row).matches("[^\n]*(\n [^\n]*)+|-?[\\d.]+(\n[\\d.]+)+");
  }

  private static long filled(List<String> row) {
    return row.stream().filter(Predicate.not(String::isBlank)).count();
  }

  /**
   * The one that gives most rows the same number of cells. Where the comma is the decimal sign, it
   * is a semicolon.
   */
  private static char separator(String start) {
    return Stream.of(',', '\t', ';', '|')
        .max(Comparator.comparingLong(sign -> evenRows(firstRows(start, sign))))
        .orElseThrow();
  }

  private static long evenRows(List<List<String>> rows) {
    return rows.stream()
        .filter(row -> row.size() > 1)
        .collect(Collectors.groupingBy(List::size, Collectors.counting()))
        .values()
        .stream()
        .filter(even -> 2 * even >= rows.size())
        .max(Long::compare)
        .orElse(0L);
  }

  private static List<List<String>> firstRows(String start, char separator) {
    List<List<String>> first = new ArrayList<>();
    try (var rows = rows(new StringReader(start), separator)) {
      while (first.size() < LINES_TO_JUDGE && rows.hasNextValue()) {
        Optional.of(rows.nextValue()).filter(row -> filled(row) > 0).ifPresent(first::add);
      }
    } catch (IOException e) {
      // The separator is wrong, or the start ends within quotes. The rows so far still tell.
    }
    return first;
  }

  private static MappingIterator<List<String>> rows(Reader text, char separator)
      throws IOException {
    return CSV.readerForListOf(String.class)
        .with(CsvSchema.emptySchema().withColumnSeparator(separator))
        .readValues(text);
  }
}
