package dev.iagent.grammar;

import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads shell-like words from a line. A quote counts only where a word or a value starts, so {@code
 * don't} needs none; a backslash counts only inside double quotes, so {@code C:\new} is safe.
 */
public final class Words {
  private static final String OPENING_QUOTES = "\"'“‘＂”";
  private static final String CLOSING_QUOTES = "\"'”’＂”";
  private static final String ESCAPES = "\"\\/bfnrt";
  private static final String ESCAPED = "\"\\/\b\f\n\r\t";
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}\\p{Pd}_＿.]+[=＝]");
  private static final Pattern UNICODE_ESCAPE = Pattern.compile("u\\p{XDigit}{4}");

  private final String line;
  private int position;

  public Words(String line) {
    this.line = line;
  }

  /** A {@code name=value} word. */
  public record Pair(String name, String value) {
    public static Optional<Pair> of(String word) {
      Matcher name = NAME.matcher(word);
      return name.lookingAt()
          ? Optional.of(
              new Pair(
                  Keyboards.plain(word.substring(0, name.end() - 1)), word.substring(name.end())))
          : Optional.empty();
    }
  }

  public boolean hasNext() {
    while (position < line.length() && isSpace(line.charAt(position))) {
      position++;
    }
    return position < line.length();
  }

  /** All that has not been read, as typed. */
  public String rest() {
    return hasNext() ? line.substring(position) : "";
  }

  /** The next word as typed, up to a space, without reading it. */
  public String peek() {
    return hasNext() ? line.substring(position, bareEnd()) : "";
  }

  public String next() {
    var word = new StringBuilder();
    Matcher name = NAME.matcher(line);
    if (hasNext() && name.region(position, line.length()).lookingAt()) {
      take(word, name.end());
    }
    takeJson(word);
    // Quotes may follow each other, which is how a shell writes an apostrophe: 'it'"'"'s'.
    while (position < line.length() && OPENING_QUOTES.indexOf(line.charAt(position)) >= 0) {
      takeQuoted(word);
    }
    take(word, bareEnd());
    return word.toString();
  }

  public List<String> toList() {
    List<String> words = new ArrayList<>();
    while (hasNext()) {
      words.add(next());
    }
    return words;
  }

  /** A JSON object or array is one value, spaces and all. */
  private void takeJson(StringBuilder word) {
    if (line.startsWith("{", position) || line.startsWith("[", position)) {
      take(word, Math.max(position, Json.endOfBrackets(line, position)));
    }
  }

  private void takeQuoted(StringBuilder word) {
    int start = position;
    char opening = line.charAt(position++);
    char closing = CLOSING_QUOTES.charAt(OPENING_QUOTES.indexOf(opening));
    while (position < line.length()) {
      char c = line.charAt(position++);
      if (c == closing) {
        return;
      }
      word.append(c == '\\' && opening == '"' ? escaped() : c);
    }
    throw new IagentException(
        "The quote in {0} is never closed.",
        "Close it on the same line; for text of several lines, use %% and a body.",
        Texts.cutEnd(line.substring(start), 40));
  }

  /** What a backslash stands for. One that starts no JSON escape is itself, as in a shell. */
  private char escaped() {
    if (UNICODE_ESCAPE.matcher(line).region(position, line.length()).lookingAt()) {
      position += 5;
      return (char) Integer.parseInt(line, position - 4, position, 16);
    }
    int escape = position < line.length() ? ESCAPES.indexOf(line.charAt(position)) : -1;
    if (escape < 0) {
      return '\\';
    }
    position++;
    return ESCAPED.charAt(escape);
  }

  private void take(StringBuilder word, int end) {
    word.append(line, position, end);
    position = end;
  }

  private int bareEnd() {
    int end = position;
    while (end < line.length() && !isSpace(line.charAt(end))) {
      end++;
    }
    return end;
  }

  private static boolean isSpace(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\u200B' || c == '\uFEFF';
  }
}
