package dev.iagent.workspace.documents;

import dev.iagent.util.HtmlTable;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jsoup.nodes.Element;
import org.jsoup.select.Elements;

/**
 * Writes out as text what Word, PowerPoint and drawings show in other ways, such as equations and
 * check boxes.
 */
record TextMends(TextRuns runs, Set<Note> notes) {
  static final Set<String> UNITS = Set.of("p", "tr", "lvl", "txBody", "pic", "graphicData", "ser");
  private static final int MAX_SPAN = 64;

  void mend(Element element, String part) {
    switch (Xml.name(element)) {
      case "r" -> runs.mend(element);
      case "pPr" -> runs.number(element);
      case "lvl" -> listMark(element);
      case "tabs" -> element.remove(); // Tika takes a tab stop for a tab.
      case "tc" -> unmerge(element);
      case "trPr" -> addCells(element, Xml.value(element, "gridBefore").map(Xml::number).orElse(0));
      case "oMath" -> element.replaceWith(words("$" + Equation.latex(element) + "$"));
      case "ruby" -> {
        String reading = element.select("w|rt").remove().text();
        element.tagName("w:t").text(element.text() + " (" + reading + ")");
      }
      case "instrText", "fldSimple" -> {
        if ((element.attr("w:instr") + element.text()).matches("(?is)\\s*eq\\b.*")) {
          element.before(words("[Equation field, not read]"));
        }
      }
      case "txbxContent" -> label(element, "Text box");
      case "txBody" -> {
        number(element);
        if (part.startsWith("ppt/notesSlides/")) {
          element.select("a|fld").remove();
          label(element, "Notes");
        }
      }
      case "pic" -> {
        if (part.startsWith("xl/")) {
          mark(element, XhtmlText.picture(element.select("*|cNvPr").attr("descr")));
        }
      }
      case "chart" -> mark(element, "[Chart]");
      case "relIds" -> mark(element, "[Diagram]");
      case "textpath" -> element.before(words(element.attr("string")));
      case "ser" -> element.replaceWith(new Element("p").appendChild(words(series(element))));
      case "checkBox" -> {
        String state =
            Xml.value(element, "checked").or(() -> Xml.value(element, "default")).orElse("0");
        element.before(words(TextRuns.isOn(state) ? "☒" : "☐"));
      }
      case "ddList" -> {
        int chosen = Xml.value(element, "result").map(Xml::number).orElse(0);
        element.before(words(element.select("w|listEntry").eq(chosen).attr("w:val")));
      }
      default -> {}
    }
  }

  /** In a sheet's drawing, Tika reads only what is in a body of text. */
  private static void mark(Element drawn, String mark) {
    drawn.before(new Element("txBody").appendChild(words(mark)));
  }

  private static Element words(String text) {
    return new Element("r").appendChild(new Element("t").text(text));
  }

  private static void label(Element box, String label) {
    Elements runs = box.select("*|r");
    if (runs.hasText()) {
      runs.get(0).before(words(" [" + label + ": "));
      runs.get(runs.size() - 1).after(words("] "));
    }
  }

  /** PowerPoint counts a list's paragraphs only as it draws them. */
  private void number(Element body) {
    NavigableMap<Integer, Integer> counts = new TreeMap<>();
    for (Element paragraph : Xml.children(body, "p").filter(Element::hasText).toList()) {
      int level = Xml.number(Xml.find(paragraph, "pPr").orElse(paragraph).attr("lvl"));
      Element list = Xml.find(paragraph, "pPr", "buAutoNum").orElse(null);
      counts.tailMap(level, list == null).clear();
      if (list != null) {
        int skipped = Math.max(0, Xml.number(list.attr("startAt")) - 1);
        paragraph.prependChild(words(skipped + counts.merge(level, 1, Integer::sum) + ". "));
        if (!list.attr("type").startsWith("arabic")) {
          notes.add(Note.AS_DIGITS);
        }
      }
    }
  }

  /** Tika leaves out bullets and depth, and gives the text of any other kind of mark. */
  private void listMark(Element level) {
    String format = Xml.value(level, "numFmt").orElse("none");
    if (format.equals("bullet")) {
      level.select("w|numFmt").attr("w:val", "decimal");
      level.select("w|lvlText").attr("w:val", "-");
    } else if (!format.matches("none|decimal(Zero)?|(lower|upper)(Letter|Roman)")) {
      notes.add(Note.AS_DIGITS);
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
    addCells(cell, Xml.value(cell, "tcPr", "gridSpan").map(Xml::number).orElse(1) - 1);
  }

  private static void addCells(Element after, int count) {
    IntStream.range(0, Math.min(count, MAX_SPAN)).forEach(i -> after.after(new Element("tc")));
  }

  /** Each value of a chart stands beside its category. */
  private static String series(Element series) {
    NavigableMap<Integer, String> points = new TreeMap<>();
    for (Element point : series.select(":is(*|cat, *|xVal, *|val, *|yVal, *|bubbleSize) *|pt")) {
      Element list = Objects.requireNonNull(point.parent());
      String stored = point.text();
      int index = Xml.number(point.attr("idx"));
      if (Xml.name(list).equals("lvl") && list.is("*|lvl + *|lvl")) {
        // An outer category lasts until the next one.
        Element next = point.nextElementSibling();
        int end = next == null ? Integer.MAX_VALUE : Xml.number(next.attr("idx"));
        points.subMap(index, end).replaceAll((same, inner) -> stored + " " + inner);
      } else {
        var format = new CellValue(Xml.text(list, "formatCode"), false);
        String text = Xml.name(list).startsWith("num") ? format.of(stored, true) : stored;
        points.merge(index, text, (category, value) -> category + " = " + value);
      }
    }
    String name = series.select("*|tx *|v, *|t").text();
    return (name.isEmpty() ? "" : name + ": ") + String.join("; ", points.values());
  }
}
