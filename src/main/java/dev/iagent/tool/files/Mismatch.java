package dev.iagent.tool.files;

import dev.iagent.util.IagentException;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Explains a refused edit well enough for the next try to work. It quotes nothing of the file. */
final class Mismatch {
  private static final int MAX_LINES_NAMED = 5;

  private Mismatch() {}

  static IagentException ambiguous(String name, EditableText document, int[] places) {
    String lines =
        Arrays.stream(places)
            .limit(MAX_LINES_NAMED)
            .mapToObj(place -> Long.toString(document.lineAt(place)))
            .distinct()
            .collect(Collectors.joining(", ", "", places.length > MAX_LINES_NAMED ? ", …" : ""));
    return new IagentException(
        places.length > 1
            ? "old_str occurs {2} times in {0} (line {1})."
            : "old_str occurs more than once, overlapping, in {0} (line {1}).",
        "Add the text around it to make it unique, or set replace_all.",
        name,
        lines,
        places.length);
  }

  static IagentException missing(String name, EditableText document, String wanted) {
    if (wanted.contains(Secrets.MASK)) {
      return new IagentException(
          "old_str is not in {0}, because {1} stands for a key.",
          "Match the text around it.", name, Secrets.MASK);
    }
    Text hint = hint(document, wanted);
    return new IagentException(
        hint.isEmpty() ? "old_str is not in {0}." : "old_str is not in {0}: {1}.",
        "Read the file and copy the text exactly.",
        name,
        hint);
  }

  private static Text hint(EditableText document, String wanted) {
    String text = document.plain();
    String squeezed = squeeze(wanted);
    int index = squeezed.isEmpty() ? -1 : squeeze(text).indexOf(squeezed);
    if (index < 0) {
      int place = wanted.strip().lines().findFirst().map(text::indexOf).orElse(-1);
      return place < 0
          ? Text.NONE
          : Text.of("its first line is at line {0}, but not the rest", document.lineAt(place));
    }
    int start = placeOfVisible(text, index);
    int end = placeOfVisible(text, index + squeezed.length() - 1);
    Text how = difference(text.substring(text.lastIndexOf('\n', start) + 1, end), wanted);
    return Text.of(
        "the text at line {0} differs only in whitespace ({1})", document.lineAt(start), how);
  }

  private static Text difference(String found, String wanted) {
    if (found.contains("\t") != wanted.contains("\t")) {
      return found.contains("\t")
          ? Text.of("the file has a tab where old_str has spaces")
          : Text.of("the file has spaces where old_str has a tab");
    }
    return found.chars().anyMatch(c -> c > 127 && isBlank(c))
        ? Text.of("the file has a no-break or full-width space")
        : Text.of("indentation, spaces at a line's end, or blank lines");
  }

  private static String squeeze(String text) {
    var visible = new StringBuilder();
    text.chars().filter(c -> !isBlank(c)).forEach(c -> visible.append((char) c));
    return visible.toString();
  }

  /** Where a character of the squeezed text is in the whole. */
  private static int placeOfVisible(String text, int index) {
    return IntStream.range(0, text.length())
        .filter(place -> !isBlank(text.charAt(place)))
        .skip(index)
        .findFirst()
        .orElseThrow();
  }

  private static boolean isBlank(int c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c);
  }
}
