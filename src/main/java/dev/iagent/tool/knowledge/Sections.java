package dev.iagent.tool.knowledge;

import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Divides Markdown at its headings. */
final class Sections {
  private static final int MAX_TITLE_LENGTH = 100;

  /** A heading, or fenced code, which has none. A parser's tree of a long book fills the memory. */
  private static final Pattern BLOCK =
      Pattern.compile(
          "(?m)^ {0,3}(?:(?<fence>`{3,}|~{3,})[^`\\n]*\\n(?s:.*?)(?:^ {0,3}\\k<fence>|\\z)"
              + "|(?<marks>#{1,6})\\h.*|[^-*>|\\s].*\\n(?<rule>=+|-+) *$)");

  /** The headings that are in force, by level. They carry on from one cell to the next. */
  private final NavigableMap<Integer, String> titles = new TreeMap<>();

  List<Passage> of(String markdown, String place) {
    // The dashes that close front matter would make a heading of it.
    String text = markdown.replaceFirst("(?s)\\A--- *\n(.*?\n)--- *\n", "$1\n");
    List<Passage> sections = new ArrayList<>();
    int start = 0;
    int titleEnd = 0;
    for (Matcher block = BLOCK.matcher(text); block.find(); ) {
      if (block.group("fence") == null) {
        String marks = block.group("marks");
        int level = marks != null ? marks.length() : block.group("rule").startsWith("=") ? 1 : 2;
        // A title with nothing under it but a subtitle answers no question by itself.
        if (titleEnd == 0
            || titles.lastKey() >= level
            || !text.substring(titleEnd, block.start()).isBlank()) {
          sections.add(under(place, text.substring(start, block.start())));
        }
        titles.tailMap(level, true).clear();
        titles.put(level, title(block.group().split("\n", 2)[0]));
        start = block.start();
        titleEnd = block.end();
      }
    }
    sections.add(under(place, text.substring(start)));
    return sections;
  }

  /** Text under the headings so far. */
  Passage under(String place, String text) {
    return new Passage(place, String.join(" > ", titles.values()), text);
  }

  private static String title(String line) {
    return Texts.cutEnd(line.strip(), MAX_TITLE_LENGTH).replaceAll("^#+\\s*|\\s+#+$", "");
  }

  /** Cuts a long text into passages, at the most natural break that there is. */
  static final class Cutter {
    static final int MAX_LENGTH = 1_000;
    private static final List<List<String>> BREAKS =
        List.of(
            List.of("\n\n"),
            List.of("。", "！", "？", ". ", "! ", "? ", ".\n"),
            List.of("\n"),
            List.of(" ", "，"));

    private Cutter() {}

    /** Pieces that, joined, are the whole text. */
    static List<String> cut(String text) {
      List<String> pieces = new ArrayList<>();
      int start = 0;
      while (text.length() - start > MAX_LENGTH) {
        int end = start + firstPiece(text.substring(start, start + MAX_LENGTH));
        pieces.add(text.substring(start, end));
        start = end;
      }
      pieces.add(text.substring(start));
      return pieces;
    }

    private static int firstPiece(String window) {
      for (List<String> marks : BREAKS) {
        int end =
            marks.stream()
                .mapToInt(mark -> window.lastIndexOf(mark) + mark.length())
                .max()
                .orElse(0);
        if (end > MAX_LENGTH / 3) {
          return end;
        }
      }
      return Character.isHighSurrogate(window.charAt(MAX_LENGTH - 1)) ? MAX_LENGTH - 1 : MAX_LENGTH;
    }
  }
}
