package dev.iagent.workspace.documents;

import dev.iagent.util.HtmlTable;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jsoup.nodes.Element;
import org.jsoup.select.Elements;

/** Writes out what Word, PowerPoint and drawings say by other means than text. */
record TextMends(Runs runs) {
  static final Set<String> UNITS =
      Set.of("p", "tc", "trPr", "lvl", "txBody", "pic", "graphicData", "ser");
  private static final int MAX_SPAN = 64;

  void mend(Element element, String part) {
    switch (Xml.name(element)) {
      case "r" -> runs.mend(element);
      case "pPr" -> runs.number(element);
      case "lvl" -> listMark(element);
      case "tabs" -> element.remove(); // Tika takes a tab stop for a tab.
      case "tc" -> unmerge(element);
      case "trPr" ->
          addCells(element, Xml.value(element, "gridBefore").map(Integer::parseInt).orElse(0));
      case "oMath" -> element.replaceWith(words("$" + Equation.latex(element) + "$"));
      case "txbxContent" -> label(element, "Text box");
      case "txBody" -> {
        if (part.startsWith("ppt/notesSlides/")) {
          element.select("a|fld").remove();
          label(element, "Notes");
        }
      }
      case "pic" -> {
        if (part.startsWith("xl/")) {
          String about = element.select("*|cNvPr").attr("descr");
          element.appendElement("txBody").appendChild(words(XhtmlText.picture(about)));
        }
      }
      case "chart" -> element.before(words("[Chart]"));
      case "relIds" -> element.before(words("[Diagram]"));
      case "textpath" -> element.before(words(element.attr("string")));
      case "ser" -> element.replaceWith(new Element("p").appendChild(words(series(element))));
      case "checkBox" -> {
        String state =
            Xml.value(element, "checked").or(() -> Xml.value(element, "default")).orElse("0");
        element.before(words(Runs.isOn(state) ? "☒" : "☐"));
      }
      case "ddList" -> {
        int chosen = Xml.value(element, "result").map(Integer::parseInt).orElse(0);
        element.before(words(element.select("w|listEntry").eq(chosen).attr("w:val")));
      }
      default -> {}
    }
  }

  static Element words(String text) {
    return new Element("r").appendChild(new Element("t").text(text));
  }

  private static void label(Element box, String label) {
    Elements runs = box.select("*|r");
    if (runs.hasText()) {
      runs.get(0).before(words(" [" + label + ": "));
      runs.get(runs.size() - 1).after(words("] "));
    }
  }

  /** Tika leaves out bullets and depth, and gives the text of any other kind of mark. */
  private static void listMark(Element level) {
    if (Xml.value(level, "numFmt").orElse("").equals("bullet")) {
      level.select("w|numFmt").attr("w:val", "decimal");
      level.select("w|lvlText").attr("w:val", "-");
    }
    String indent = "  ".repeat(Math.max(0, "012345678".indexOf(level.attr("w:ilvl"))));
    level.select("w|lvlText").forEach(mark -> mark.attr("w:val", indent + mark.attr("w:val")));
  }

  /** Blank cells follow a wide one, so that the columns stay in line. */
  private static void unmerge(Element cell) {
    if (cell.attr("vMerge").matches("1|true")
        || !Xml.value(cell, "tcPr", "vMerge").orElse("restart").equals("restart")) {
      cell.appendChild(words(HtmlTable.AS_ABOVE));
    }
    addCells(cell, Xml.value(cell, "tcPr", "gridSpan").map(Integer::parseInt).orElse(1) - 1);
  }

  private static void addCells(Element after, int count) {
    for (int i = 0; i < Math.min(count, MAX_SPAN); i++) {
      after.after(new Element("tc"));
    }
  }

  /** Each value of a chart stands beside its category. */
  private static String series(Element series) {
    Map<Integer, String> points = new TreeMap<>();
    for (Element point :
        series.select("*|cat *|pt, *|xVal *|pt, *|val *|pt, *|yVal *|pt, *|bubbleSize *|pt")) {
      String format =
          Xml.find(Objects.requireNonNull(point.parent()), "formatCode")
              .map(Element::text)
              .orElse("");
      points.merge(
          Integer.parseInt(point.attr("idx")),
          new CellValue(format, false).of(point.text(), true),
          (category, value) -> category + " = " + value);
    }
    return points.values().stream()
        .collect(
            Collectors.joining(
                "; ",
                series.select("*|tx").text().isEmpty()
                    ? ""
                    : series.select("*|tx *|v, *|t").text() + ": ",
                ""));
  }
}
