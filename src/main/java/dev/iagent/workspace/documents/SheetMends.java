package dev.iagent.workspace.documents;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.poi.ss.util.CellRangeAddress;
import org.apache.poi.ss.util.CellReference;
import org.jsoup.nodes.Element;

/** Turns a workbook's numbers into text before Tika can round them, and fills its merged cells. */
final class SheetMends {
  static final Set<String> UNITS = Set.of("row", "si", "sheet", "comment");
  private static final Set<String> NUMERIC_TYPES = Set.of("", "n", "d");
  private static final Style PLAIN = new Style(new CellValue("", false), "", false);

  private final Archive archive;
  private final TextRuns runs;
  private final Map<String, String> formats = new HashMap<>();
  private final List<Element> fonts = new ArrayList<>();
  private final List<Style> styles = new ArrayList<>();
  private final List<String> strings = new ArrayList<>();
  private boolean from1904;

  private record Style(CellValue format, String font, boolean isStruck) {}

  SheetMends(Archive archive, TextRuns runs) {
    this.archive = archive;
    this.runs = runs;
    archive.read(
        "xl/workbook.xml",
        Set.of("workbookPr"),
        book -> from1904 |= book.attr("date1904").matches("1|true"));
    archive.read("xl/styles.xml", Set.of("numFmts", "fonts", "cellXfs"), this::readStyle);
    if (styles.stream().anyMatch(style -> TextRuns.isSigns(style.font()))) {
      archive.read("xl/sharedStrings.xml", Set.of("si"), this::readString);
    }
  }

  private void readStyle(Element element) {
    String id = element.attr("numFmtId");
    switch (Xml.name(element)) {
      case "numFmt" -> formats.put(id, element.attr("formatCode"));
      case "font" -> fonts.add(element);
      case "xf" -> {
        var format = CellValue.inFormat(Xml.number(id), formats.get(id), from1904);
        Element font = at(fonts, element.attr("fontId")).orElse(element);
        boolean isStruck = Xml.value(font, "strike").filter(TextRuns::isOn).isPresent();
        styles.add(new Style(format, Xml.value(font, "name").orElse(""), isStruck));
      }
      default -> {}
    }
  }

  private void readString(Element element) {
    if (Xml.name(element).equals("si")) {
      strings.add(Xml.text(element, "t")); // Text in runs names its own fonts.
    }
  }

  Consumer<Element> of(String part) {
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
        case "sheet" -> {
          String mark = element.attr("state").endsWith("idden") ? " (hidden)" : "";
          element.attr("name", element.attr("name") + mark);
        }
        case "comment" ->
            Xml.children(element, "text")
                .forEach(text -> add(text, "t").text("(on " + element.attr("ref") + ")"));
        default -> {}
      }
    };
  }

  private void asText(Element cell) {
    Style style = at(styles, cell.attr("s")).orElse(PLAIN);
    if (style.isStruck() && cell.hasText()) {
      archive.notes().add(Note.STRUCK);
    }
    String value = Xml.text(cell, "v") + Xml.text(cell, "is", "t");
    String formula = Xml.find(cell, "f").map(found -> "=" + found.text()).orElse("");
    String text = "";
    if (NUMERIC_TYPES.contains(cell.attr("t"))) {
      // A formula is given as it is written, if the program that saved it did not compute it.
      text = value.isEmpty() ? formula : style.format().of(value, !formula.isEmpty());
    } else if (TextRuns.isSigns(style.font()) && cell.attr("t").matches("s|str|inlineStr")) {
      text = cell.attr("t").equals("s") ? at(strings, value).orElse("") : value;
      text = TextRuns.typed(text, style.font(), style.font());
    }
    if (!text.isEmpty()) {
      add(cell.attr("t", "str").empty(), "v").text(text);
    }
  }

  /** A first child, with its parent's prefix. */
  private static Element add(Element parent, String name) {
    return parent.prependElement(parent.tagName().replaceFirst("\\w+$", name));
  }

  private static <T> Optional<T> at(List<T> list, String index) {
    return Optional.of(Xml.number(index)).filter(i -> i >= 0 && i < list.size()).map(list::get);
  }

  private void fill(
      Element row,
      Map<Integer, List<CellRangeAddress>> merges,
      Map<CellRangeAddress, Element> above) {
    int number = Xml.number(row.attr("r")) - 1;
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
          archive.notes().add(Note.MERGED);
        });
    for (CellRangeAddress range : merges.getOrDefault(number, List.of())) {
      above.compute(range, (same, none) -> cells.get(range.getFirstColumn()));
    }
    row.empty().appendChildren(cells.values());
  }
}
