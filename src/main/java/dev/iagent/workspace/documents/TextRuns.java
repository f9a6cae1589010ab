package dev.iagent.workspace.documents;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.pdfbox.pdmodel.font.encoding.GlyphList;
import org.apache.pdfbox.pdmodel.font.encoding.SymbolEncoding;
import org.jsoup.nodes.Element;

/** Writes out the formatting that changes what text means, whether it is direct or from a style. */
final class TextRuns {
  private static final int MAX_ANCESTORS = 10;
  private static final int LEAST_SHIFT = 3; // In half points. Less only lines text up.
  private static final Set<String> PARAGRAPHS = Set.of("p", "si", "is");
  private static final Map<Integer, String> WINGDINGS =
      Map.of(0x6F, "☐", 0xA8, "☐", 0xE0, "→", 0xFB, "✗", 0xFC, "✓", 0xFD, "☒", 0xFE, "☑");

  private final Map<String, Element> styles = new HashMap<>();
  private Element last = new Element("t");
  private String lastMark = "";

  TextRuns(Archive archive) {
    archive.read(
        "word/styles.xml", Set.of("style"), style -> styles.put(style.attr("w:styleId"), style));
    styles.remove("");
  }

  static boolean isOn(String value) {
    return !value.matches("0|false|off");
  }

  static boolean isSigns(String font) {
    return font.equals("Symbol") || font.startsWith("Wingdings");
  }

  /** Tika numbers a paragraph only if its own properties name a list and a level. */
  void number(Element properties) {
    inherited(Xml.value(properties, "pStyle"), "pPr", "numPr")
        .filter(list -> Xml.value(properties, "numPr", "numId").isEmpty())
        .ifPresent(list -> properties.prependChild(list.clone()));
    Xml.find(properties, "numPr")
        .filter(list -> Xml.find(list, "ilvl").isEmpty())
        .ifPresent(list -> list.prependElement("w:ilvl").attr("w:val", "0"));
  }

  void mend(Element run) {
    Element drawn = Xml.find(run, "rPr").orElse(run);
    String font =
        property(run, "rFonts")
            .map(fonts -> fonts.attr("w:ascii"))
            .or(() -> Xml.find(drawn, "latin").map(latin -> latin.attr("typeface")))
            .or(() -> Xml.value(drawn, "rFont"))
            .orElse("");
    String symbolFont = Xml.find(drawn, "sym").map(sym -> sym.attr("typeface")).orElse(font);
    for (Element child : run.children()) {
      switch (Xml.name(child)) {
        case "t" -> child.text(typed(child.wholeText(), font, symbolFont));
        case "delText" -> child.tagName("w:t").text(typed(child.wholeText(), font, symbolFont));
        case "ptab" -> child.tagName("w:tab");
        case "sym" -> {
          String hex = child.attr("w:char");
          int code = hex.matches("\\p{XDigit}{1,4}") ? Integer.parseInt(hex, 16) : 0;
          child.tagName("w:t").text(symbol(code, child.attr("w:font")));
        }
        default -> {}
      }
    }
    markShift(run);
    if (is(run, "strike")
        || is(run, "dstrike")
        || drawn.attr("strike").matches("(sng|dbl)Strike")
        || run.parents().stream().anyMatch(TextRuns::isDeleted)) {
      Xml.find(drawn, "strike").ifPresent(Element::remove); // Or Tika would mark it too.
      wrap(run, "~~", "~~");
    }
    if (is(run, "vanish")) {
      wrap(run, "[Hidden: ", "]");
    }
  }

  private static boolean isDeleted(Element part) {
    return part.nameIs("w:del")
        || (part.nameIs("w:tr") && Xml.find(part, "trPr", "del").isPresent());
  }

  private static void wrap(Element run, String opening, String closing) {
    Xml.children(run, "t").forEach(text -> text.prependText(opening).appendText(closing));
  }

  /** H2O is found as it is typed, but 101 in base 2 must not read as 1012. */
  private void markShift(Element run) {
    String align = property(run, "vertAlign").flatMap(Xml::value).orElse("");
    String baseline = Xml.find(run, "rPr").orElse(run).attr("baseline");
    int rise = Xml.number(property(run, "position").flatMap(Xml::value).orElse(baseline));
    boolean isRaised = align.equals("superscript") || rise >= LEAST_SHIFT;
    boolean isLowered = align.equals("subscript") || rise <= -LEAST_SHIFT;
    String mark = isRaised ? "^{" : isLowered ? "_{" : "";
    for (Element text : Xml.children(run, "t").toList()) {
      boolean follows = paragraph(last).equals(paragraph(run));
      if (follows && !mark.isEmpty() && mark.equals(lastMark) && last.text().endsWith("}")) {
        // Office may cut one power into several runs.
        last.text(StringUtils.chop(last.wholeText()));
        text.appendText("}");
      } else if (isRaised || (isLowered && follows && last.text().matches(".*\\d"))) {
        text.prependText(mark).appendText("}");
      }
      last = text;
      lastMark = mark;
    }
  }

  /** Office keeps a symbol font's signs as letters, or in Unicode's private area from F000. */
  static String typed(String text, String font, String symbolFont) {
    return text.codePoints()
        .mapToObj(c -> c >> 8 == 0xF0 ? symbol(c, symbolFont) : letter(c, font))
        .collect(Collectors.joining());
  }

  private static String letter(int c, String font) {
    return isSigns(font) && c > ' ' && c <= 0xFF ? symbol(c, font) : Character.toString(c);
  }

  private static String symbol(int code, String font) {
    String sign =
        switch (font) {
          case "Symbol" ->
              GlyphList.getAdobeGlyphList().toUnicode(SymbolEncoding.INSTANCE.getName(code & 0xFF));
          case "Wingdings" -> WINGDINGS.get(code & 0xFF);
          default -> null;
        };
    return Objects.requireNonNullElse(sign, "[Symbol %X in %s]".formatted(code, font));
  }

  private boolean is(Element run, String name) {
    return property(run, name).flatMap(Xml::value).filter(TextRuns::isOn).isPresent();
  }

  private Optional<Element> property(Element run, String name) {
    return Xml.find(run, "rPr", name)
        .or(() -> inherited(Xml.value(run, "rPr", "rStyle"), "rPr", name))
        .or(() -> inherited(Xml.value(paragraph(run).child(0), "pStyle"), "rPr", name));
  }

  private static Element paragraph(Element inner) {
    Element above = inner.parent();
    return above == null || PARAGRAPHS.contains(Xml.name(inner)) ? inner : paragraph(above);
  }

  private Optional<Element> inherited(Optional<String> id, String... path) {
    Element style = styles.get(id.orElse(""));
    for (int i = 0; i < MAX_ANCESTORS && style != null && Xml.find(style, path).isEmpty(); i++) {
      style = styles.get(Xml.value(style, "basedOn").orElse(""));
    }
    return style == null ? Optional.empty() : Xml.find(style, path);
  }
}
