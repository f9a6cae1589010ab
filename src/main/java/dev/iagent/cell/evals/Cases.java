package dev.iagent.cell.evals;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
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
      Path file, String name, Consumer<String> warnings, Cancellation cancellation) {
    TextFile found = TextFile.find(file, name);
    String text = found.whole(MAX_BYTES, cancellation);
    found.assumption().ifPresent(warnings);
    boolean isJson =
        name.matches("(?is).*\\.(jsonl?|ndjson)")
            || (!name.matches("(?is).*\\.[ct]sv") && text.stripLeading().matches("(?s)[\\[{].*"));
    if (isJson && found.document() == null) {
      return ofJson(text, name);
    }
    Documents.notes(text).forEach(warnings);
    String table = found.document() == null ? text : firstSheet(text, name, warnings);
    List<ObjectNode> cases = ofTable(table, name);
    Profile.of(new StringReader(table), UnaryOperator.identity(), cancellation)
        .ifPresent(profile -> profile.doubts(name).forEach(warnings));
    return cases;
  }

  private static String firstSheet(String workbook, String name, Consumer<String> warnings) {
    List<String> sheets =
        DataTable.sections(workbook).stream()
            .filter(section -> section.matches("(?s)\\[Sheet [^\n]*(?<! \\(hidden\\))]\n.+"))
            .toList();
    if (sheets.isEmpty()) {
      throw new IagentException(name + " has no cases.", "Give a row for each.");
    }
    if (sheets.size() > 1) {
      warnings.accept("Only the first sheet of " + name + " is read.");
    }
    return DataTable.csvOf(sheets.get(0));
  }

  /** From a list of objects, or from one object a line. */
  public static List<ObjectNode> ofJson(String text, String name) {
    JsonNode whole =
        Json.parseOrMissing(text).isContainerNode() ? parse(text, name) : MissingNode.getInstance();
    List<JsonNode> rows = new ArrayList<>();
    if (whole.isArray()) {
      whole.forEach(rows::add);
    } else if (whole.isObject()) {
      rows.add(whole);
    } else {
      if (text.stripLeading().startsWith("[")) {
        parse(text, name);
      }
      List<String> lines = text.lines().toList();
      IntStream.range(0, lines.size())
          .filter(i -> !lines.get(i).isBlank())
          .forEach(i -> rows.add(parse(lines.get(i), "Line " + (i + 1) + " of " + name)));
    }
    for (int i = 0; i < rows.size(); i++) {
      if (!rows.get(i).isObject()) {
        throw new IagentException(
            "Case " + (i + 1) + " of " + name + " has no named values.",
            "Write each like {\"question\": \"…\", \"expected\": \"…\"}.");
      }
    }
    return some(rows.stream().map(ObjectNode.class::cast).toList(), name);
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

  private static JsonNode parse(String text, String what) {
    try {
      return Json.parseAsWritten(text);
    } catch (JsonProcessingException e) {
      throw new IagentException(
          what
              + " is not JSON"
              + (text.strip().contains("\n") && e.getLocation() != null
                  ? ", at line " + e.getLocation().getLineNr()
                  : "")
              + ": "
              + Json.fault(e)
              + ".",
          "Correct it and run again.");
    }
  }

  private static List<ObjectNode> ofTable(String text, String name) {
    List<List<String>> lines = new ArrayList<>();
    DataTable table =
        DataTable.parse(text, lines)
            .orElseThrow(
                () ->
                    new IagentException(
                        name + " is empty, or has a quote that is never closed.",
                        "Give a header, and a row for each case."));
    List<String> header = table.header();
    header.stream()
        .filter(title -> !title.isEmpty() && Collections.frequency(header, title) > 1)
        .findFirst()
        .ifPresent(
            title -> {
              throw new IagentException(
                  name + " has two columns named " + title + ".", "Rename one.");
            });
    List<ObjectNode> rows = new ArrayList<>();
    for (List<String> cells : lines) {
      if (cells.stream().skip(header.size()).anyMatch(cell -> !cell.isBlank())) {
        throw new IagentException(
            "Case " + (rows.size() + 1) + " of " + name + " has more values than the header.",
            "Put quotes around a value that has a comma.");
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
      throw new IagentException(name + " has no cases.", "Give a row for each.");
    }
    return rows;
  }
}
