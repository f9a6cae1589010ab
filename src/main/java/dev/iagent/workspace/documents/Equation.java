package dev.iagent.workspace.documents;

import java.util.stream.Collectors;
import org.jsoup.nodes.Element;

/** Writes an Office equation as LaTeX. Tika gives only its letters, so that ½ reads as 12. */
final class Equation {
  private Equation() {}

  static String latex(Element math) {
    String name = Xml.name(math);
    return switch (name) {
      case "t" -> math.wholeText();
      case "del", "moveFrom" -> "";
      case "f" ->
          (setting(math, "type", "").equals("noBar") ? "{%s \\atop %s}" : "\\frac{%s}{%s}")
              .formatted(parts(math, "num", ""), parts(math, "den", ""));
      case "sup" -> math.hasText() ? "^{" + inside(math) + "}" : "";
      case "sub" -> math.hasText() ? "_{" + inside(math) + "}" : "";
      case "deg" -> math.hasText() ? "[" + inside(math) + "]" : "";
      case "rad" -> "\\sqrt" + parts(math, "deg", "") + "{" + parts(math, "e", "") + "}";
      case "limLow" -> parts(math, "e", "") + "_{" + parts(math, "lim", "") + "}";
      case "limUpp" -> parts(math, "e", "") + "^{" + parts(math, "lim", "") + "}";
      case "nary" -> setting(math, "chr", "∫") + inside(math);
      case "acc" -> inside(math) + setting(math, "chr", "\u0302");
      case "bar" -> "\\overline{" + inside(math) + "}";
      case "fName" -> inside(math) + " ";
      case "m" -> "\\begin{matrix}" + parts(math, "mr", " \\\\ ") + "\\end{matrix}";
      case "mr" -> parts(math, "e", " & ");
      case "eqArr" -> parts(math, "e", " \\\\ ");
      case "d" ->
          setting(math, "begChr", "(")
              + parts(math, "e", setting(math, "sepChr", "|"))
              + setting(math, "endChr", ")");
      default -> inside(math);
    };
  }

  private static String inside(Element math) {
    return math.children().stream().map(Equation::latex).collect(Collectors.joining());
  }

  private static String parts(Element math, String name, String between) {
    return Xml.children(math, name).map(Equation::latex).collect(Collectors.joining(between));
  }

  private static String setting(Element math, String name, String usual) {
    return Xml.value(math, Xml.name(math) + "Pr", name).orElse(usual);
  }
}
