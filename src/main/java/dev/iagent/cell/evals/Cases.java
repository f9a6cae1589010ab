package dev.iagent.cell.evals;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import dev.iagent.workspace.TextFile;
import dev.iagent.workspace.documents.Documents;
import dev.iagent.workspace.tables.DataTable;
import dev.iagent.workspace.tables.Profile;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The rows of a data set, for each of which a comparison runs its task. */
public final class Cases {
  private static final int MAX_BYTES = 20_000_000;

  private Cases() {}

  /**
   * From CSV, an Excel file's first sheet, JSON or JSON Lines.
   *
   * @param warnings is told what was assumed
   */
  public static List<ObjectNode> read(
      Path file, String name, Consumer<Text> warnings, Cancellation cancellation) {
    TextFile found = TextFile.find(file, name);
    String text = found.whole(MAX_BYTES, cancellation);
    found.assumption().ifPresent(warnings);
    boolean isJson =
        name.matches("(?is).*\\.(jsonl?|ndjson)")
            || (!name.matches("(?is).*\\.[ct]sv") && text.stripLeading().matches("(?s)[\\[{].*"));
    if (isJson && found.document() == null) {
      return ofJson(text, name);
    }
    Documents.notes(text).forEach(note -> warnings.accept(note));
    String table = found.document() == null ? text : firstSheet(text, name, warnings);
    List<ObjectNode> cases = ofTable(table, name);
    Profile.of(new StringReader(table), UnaryOperator.identity(), cancellation)
        .ifPresent(profile -> profile.doubts(name).stream().forEach(warnings));
    return cases;
  }

  private static String firstSheet(String workbook, String name, Consumer<Text> warnings) {
    List<String> sheets =
        DataTable.sections(workbook).stream()
            .filter(section -> section.matches("(?s)\\[Sheet [^\n]*(?<! \\(hidden\\))]\n.+"))
            .toList();
    if (sheets.isEmpty()) {
      throw new IagentException("{0} has no cases.", "Give a row for each.", name);
    }
    if (sheets.size() > 1) {
      warnings.accept(Text.of("Only the first sheet of {0} is read.", name));
    }
    return DataTable.csvOf(sheets.get(0));
  }

  /** From a list of objects, or from one object a line. */
  public static List<ObjectNode> ofJson(String text, String name) {
    List<ObjectNode> rows = new ArrayList<>();
    for (JsonNode value : values(text, name)) {
      if (!(value instanceof ObjectNode row)) {
        throw new IagentException(
            "Case {0} of {1} has no named values.",
            "Write each like {\"question\": \"…\", \"expected\": \"…\"}.", rows.size() + 1, name);
      }
      rows.add(row);
    }
    return some(rows, name);
  }

  private static Iterable<JsonNode> values(String text, String name) {
    try {
      JsonNode whole = Json.parseAsWritten(text);
      return whole.isArray() || whole.isMissingNode() ? whole : List.of(whole);
    } catch (JsonProcessingException e) {
      if (text.stripLeading().startsWith("[")) {
        throw notJson(Text.verbatim(name), text.strip().contains("\n"), e);
      }
    }
    List<JsonNode> values = new ArrayList<>();
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      try {
        values.add(Json.parseAsWritten(lines.get(i)));
      } catch (JsonProcessingException e) {
        throw notJson(Text.of("Line {0} of {1}", i + 1, name), false, e);
      }
    }
    values.removeIf(JsonNode::isMissingNode);
    return values;
  }

  /** A row's value of a name, whose column may be in another letter case, or have spaces for _. */
  public static Optional<JsonNode> valueOf(String name, JsonNode row) {
    return Optional.ofNullable(row.get(name))
        .or(
            () ->
                row.propertyStream()
                    .filter(
                        column ->
                            column
                                .getKey()
                                .strip()
                                .replaceAll("[\\h-]+", "_")
                                .equalsIgnoreCase(name))
                    .map(Map.Entry::getValue)
                    .findFirst());
  }

  private static IagentException notJson(Text what, boolean hasLines, JsonProcessingException e) {
    int line = hasLines && e.getLocation() != null ? e.getLocation().getLineNr() : 0;
    return new IagentException(
        line == 0 ? "{0} is not JSON: {1}." : "{0} is not JSON, at line {2}: {1}.",
        "Correct it and run again.",
        what,
        Json.fault(e),
        line);
  }

  private static List<ObjectNode> ofTable(String text, String name) {
    List<List<String>> lines = new ArrayList<>();
    DataTable table =
        DataTable.parse(text, lines)
            .orElseThrow(
                () ->
                    new IagentException(
                        "{0} is empty, or has a quote that is never closed.",
                        "Give a header, and a row for each case.", name));
    List<String> header = table.header();
    for (String title : header) {
      if (!title.isEmpty() && Collections.frequency(header, title) > 1) {
        throw new IagentException("{0} has two columns named {1}.", "Rename one.", name, title);
      }
    }
    List<ObjectNode> rows = new ArrayList<>();
    for (List<String> cells : lines) {
      if (cells.stream().skip(header.size()).anyMatch(cell -> !cell.isBlank())) {
        throw new IagentException(
            "Case {0} of {1} has more values than the header.",
            "Put quotes around a value that has a comma.", rows.size() + 1, name);
      }
      ObjectNode row = Json.object();
      IntStream.range(0, header.size())
          .filter(i -> !header.get(i).isEmpty())
          .forEach(i -> row.put(header.get(i), DataTable.cell(cells, i)));
      rows.add(row);
    }
    return some(rows, name);
  }

  private static List<ObjectNode> some(List<ObjectNode> rows, String name) {
    if (rows.isEmpty()) {
      throw new IagentException("{0} has no cases.", "Give a row for each.", name);
    }
    return rows;
  }
}
