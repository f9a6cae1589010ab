package dev.iagent.cell.render;

import dev.iagent.util.Texts;
import java.util.List;
import java.util.stream.IntStream;

/** Source code beside its line numbers, which have a column of their own and so are not copied. */
final class Listing {
  static final int MAX_LINES = 300;
  private static final int MAX_LINE_LENGTH = 500;

  /** A line of code, and the number and sign beside it. */
  record Line(Html.Tag look, String number, String sign, Html code) {
    Html mark(int digits) {
      return look.of(Style.LINE_NUMBER.of(Plain.pad(number, digits + 2, true)), " ", sign, " ");
    }
  }

  private Listing() {}

  static Block draw(String text, String fileNameOrLanguage, Viewer viewer) {
    List<String> lines = text.lines().limit(MAX_LINES).map(Listing::shortened).toList();
    if (lines.isEmpty()) {
      return Block.NONE;
    }
    List<Html> code = Syntax.colourLines(lines, fileNameOrLanguage);
    List<Line> numbered =
        IntStream.range(0, lines.size())
            .mapToObj(i -> new Line(Style.DIV, String.valueOf(i + 1), " ", code.get(i)))
            .toList();
    return Block.stack(
        new Block(columns(numbered), String.join("\n", lines)),
        Layout.more(text.lines().count() - MAX_LINES, "… {#0} more line(s)", viewer));
  }

  /**
   * A grid filled by columns: all the marks come before any code, yet keep up with a wrapped line.
   */
  static Html columns(List<Line> lines) {
    int digits = lines.stream().mapToInt(line -> line.number().length()).max().orElse(0);
    List<Html> marks = lines.stream().map(line -> line.mark(digits)).toList();
    List<Html> code = lines.stream().map(line -> line.look().of(line.code(), "\n")).toList();
    return Style.listing(lines.size()).of(marks, code);
  }

  static String shortened(String line) {
    int over = line.length() - MAX_LINE_LENGTH;
    return over <= 0
        ? line
        : Texts.cutEnd(line, MAX_LINE_LENGTH) + " " + Texts.count(over, "more character");
  }
}
