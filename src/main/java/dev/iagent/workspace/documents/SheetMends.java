package dev.iagent.workspace.documents;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.apache.poi.ss.util.CellRangeAddress;
import org.apache.poi.ss.util.CellReference;
import org.jsoup.nodes.Element;

/** Turns a workbook's numbers into text before Tika can round them, and fills its merged cells. */
final class SheetMends {
  static final Set<String> UNITS = Set.of("row", "si", "sheet", "comment");
  static final String STRUCK = "Some cells are struck out, and are included.";
  static final String MERGED = "A cell that is merged over several rows is repeated in each.";
  private static final Set<String> NUMERIC_TYPES = Set.of("", "n", "d");

  private final Archive archive;
  private final Runs runs;
  private final Set<String> notes;
  private final List<CellValue> styles = new ArrayList<>();
  private final BitSet struck = new BitSet();
  private boolean from1904;

  SheetMends(Archive archive, Runs runs, Set<String> notes) throws IOException {
    this.archive = archive;
    this.runs = runs;
    this.notes = notes;
    archive.read(
        "xl/workbook.xml",
        Set.of("workbookPr"),
        book -> from1904 |= book.attr("date1904").matches("1|true"));
    Map<String, String> formats = new HashMap<>();
    Set<String> struckFonts = new HashSet<>();
    archive.read(
        "xl/styles.xml",
        Set.of("numFmts", "fonts", "cellXfs"),
        element -> {
          String id = element.attr("numFmtId");
          switch (Xml.name(element)) {
            case "numFmt" -> formats.put(id, element.attr("formatCode"));
            case "strike" -> {
              if (Runs.isOn(element.attr("val"))) {
                struckFonts.add(
                    Integer.toString(
                        Objects.requireNonNull(element.parent()).elementSiblingIndex()));
              }
            }
            case "xf" -> {
              struck.set(styles.size(), struckFonts.contains(element.attr("fontId")));
              styles.add(CellValue.inFormat(Integer.parseInt("0" + id), formats.get(id), from1904));
            }
            default -> {}
          }
        });
  }

  Consumer<Element> of(String part) throws IOException {
    // They are listed after the rows, so they take a pass of their own.
    Map<Integer, List<CellRangeAddress>> merges = new HashMap<>();
    archive.read(
        part,
        Set.of("mergeCell"),
        merge -> {
          var range = CellRangeAddress.valueOf(merge.attr("ref"));
          merges.computeIfAbsent(range.getFirstRow(), row -> new ArrayList<>()).add(range);
        });
    Map<CellRangeAddress, Element> above = new HashMap<>();
    return element -> {
      switch (Xml.name(element)) {
        case "r" -> runs.mend(element);
        case "c" -> asText(element);
        case "row" -> fill(element, merges, above);
        case "sheet" ->
            element.attr(
                "name",
                element.attr("name")
                    + (element.attr("state").endsWith("idden") ? " (hidden)" : ""));
        case "comment" ->
            Xml.find(element, "text")
                .ifPresent(
                    text ->
                        text.prependElement(text.tagName().replace("text", "t"))
                            .text("(on " + element.attr("ref") + ")"));
        default -> {}
      }
    };
  }

  private void asText(Element cell) {
    int style = Integer.parseInt("0" + cell.attr("s"));
    if (struck.get(style) && cell.hasText()) {
      notes.add(STRUCK);
    }
    String value = Xml.find(cell, "v").map(Element::text).orElse("");
    String formula = Xml.find(cell, "f").map(found -> "=" + found.text()).orElse("");
    if (!NUMERIC_TYPES.contains(cell.attr("t")) || (value.isEmpty() && formula.isEmpty())) {
      return;
    }
    CellValue format = style < styles.size() ? styles.get(style) : new CellValue("", from1904);
    // A formula is given as it is written, if the program that saved it did not compute it.
    cell.attr("t", "str")
        .empty()
        .appendElement(StringUtils.chop(cell.tagName()) + "v")
        .text(value.isEmpty() ? formula : format.of(value, !formula.isEmpty()));
  }

  private void fill(
      Element row,
      Map<Integer, List<CellRangeAddress>> merges,
      Map<CellRangeAddress, Element> above) {
    int number = Integer.parseInt("0" + row.attr("r")) - 1;
    above.keySet().removeIf(range -> !range.containsRow(number));
    if (above.isEmpty() && !merges.containsKey(number)) {
      return;
    }
    NavigableMap<Integer, Element> cells = new TreeMap<>();
    for (Element cell : Xml.children(row, "c").toList()) {
      cells.put(
          cell.hasAttr("r") ? new CellReference(cell.attr("r")).getCol() : cells.size(), cell);
    }
    above.forEach(
        (range, top) -> {
          String place = new CellReference(number, range.getFirstColumn()).formatAsString();
          cells.put(range.getFirstColumn(), top.clone().attr("r", place));
          notes.add(MERGED);
        });
    for (CellRangeAddress range : merges.getOrDefault(number, List.of())) {
      above.compute(range, (same, none) -> cells.get(range.getFirstColumn()));
    }
    row.empty().appendChildren(cells.values());
  }
}
