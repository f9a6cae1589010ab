package dev.iagent.render;

import static java.util.stream.Collectors.joining;

import dev.iagent.core.Texts;
import java.util.List;
import java.util.stream.IntStream;

/** Source code beside its line numbers, which have a column of their own and so are not copied. */
final class Listing {
  static final int MAX_LINES = 300;
  private static final int MAX_LINE_LENGTH = 500;

  private Listing() {}

  static Block draw(String text, String fileNameOrLanguage) {
    List<String> lines = text.lines().limit(MAX_LINES).map(Listing::shortened).toList();
    if (lines.isEmpty()) {
      return Block.NONE;
    }
    String code = String.join("\n", lines);
    String numbers =
        IntStream.rangeClosed(1, lines.size())
            .mapToObj(n -> "  " + n + "   ")
            .collect(joining("\n"));
    Html html = columns(Style.NUMBERS.of(numbers), Syntax.colour(code, fileNameOrLanguage));
    return Block.stack(
        new Block(html, code), Layout.more(text.lines().count() - MAX_LINES, "line"));
  }

  static Html columns(Html gutter, Html lines) {
    return Style.LISTING.of(Style.GUTTER.of(gutter), Style.LINES.of(Style.WIDEST.of(lines)));
  }

  static String shortened(String line) {
    int over = line.length() - MAX_LINE_LENGTH;
    return over <= 0
        ? line
        : Texts.cutEnd(line, MAX_LINE_LENGTH) + " " + Texts.count(over, "more character");
  }
}
