package dev.iagent.util;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a key in one text the way a person would: through the colours, line breaks and escapes that
 * a program has put into it.
 */
final class KeyReader {
  static final int ABSENT = -1;

  /** The text ends in what may be a key. */
  static final int UNFINISHED = -2;

  /** A terminal's code, as it is or as JSON, Python or {@code cat -v} writes it. */
  static final String COLOUR =
      "(?:\\e|\\^\\[|\\\\{1,8}+(?:u001[bB]|x1[bB]|033|e))(?:\\[[0-?]{0,40}+[@-~]|\\(B)";

  private static final String MARK =
      COLOUR + "|[\\x00\\u00AD\\u200B\\u2060]|</?(?:span|mark|b|em|font|wbr)\\b[^<>\\n]{0,200}+>";
  private static final String BREAK = "[\\r\\n]|\\\\{1,8}+[rn]|<br>";
  private static final String MARGIN = MARK + "|[ \\t│┃|>'\",]|\\\\{1,8}+(?![rn])";
  // What can stand between two characters: a mark, or a line break with margins and a line number.
  private static final Pattern GAP =
      Pattern.compile(
          "%s|(?:%2$s){0,200}+(?:%3$s)(?:%3$s|%2$s){0,200}+(?:\\d{1,7}[:\\t] *+)?"
              .formatted(MARK, MARGIN, BREAK));
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\{1,8}+u(?<wide>\\p{XDigit}{4})"
              + "|(?:\\\\{1,8}+x|%)(?<hex>\\p{XDigit}{2})"
              + "|&#[xX](?<entity>\\p{XDigit}{1,4});|&#(?<decimal>\\d{1,5});"
              + "|\\\\{1,8}+(?<octal>[0-3][0-7]{2})|&(?<name>amp|lt|gt|quot|apos);"
              + "|(?<quote>'\\\\{1,2}''|'\"'\"'|''|\"\")|\\\\{1,8}+(?<sign>[\\p{Punct} &&[^\\\\]])");
  private static final Pattern BACKSLASH = Pattern.compile("\\\\{4}|\\\\{2}");
  private static final Map<String, Character> NAMED =
      Map.of("amp", '&', "lt", '<', "gt", '>', "quot", '"', "apos", '\'');
  private static final int LONGEST_GAP = 1_000;
  // Many lines end like the start of a key, and live output must not wait for the next line.
  private static final int WORTH_WAITING = 4;

  private final String text;
  private final boolean mayGoOn;
  private final Matcher gap;
  private final Matcher escape;
  private final Matcher backslash;
  private final StringBuilder gaps = new StringBuilder();
  private boolean reachedEnd;
  private int escapeEnd;

  KeyReader(String text, boolean mayGoOn) {
    this.text = text;
    this.mayGoOn = mayGoOn;
    this.gap = GAP.matcher(text);
    this.escape = ESCAPE.matcher(text);
    this.backslash = BACKSLASH.matcher(text);
  }

  static boolean mayStartEscape(char character) {
    return character == '\\' || character == '%' || character == '&';
  }

  /** Where a key that starts here ends, or {@link #ABSENT} or {@link #UNFINISHED}. */
  int endOf(String key, int start) {
    // As it stands first, since the key itself may hold what looks like an escape.
    gaps.setLength(0);
    int length = Math.min(key.length(), text.length() - start);
    if (text.regionMatches(start, key, 0, length) && (mayGoOn || length == key.length())) {

      return length == key.length() ? start + length : UNFINISHED;
    }
    return endWithGaps(key, start);
  }

  /** The colours and line breaks inside the key that was last found. */
  CharSequence gaps() {
    return gaps;
  }

  private int endWithGaps(String key, int start) {
    gaps.setLength(0);
    reachedEnd = false;
    int at = start;
    int afterLast = start;
    int read = 0;
    while (read < key.length() && at < text.length()) {
      char wanted = key.charAt(read);
      boolean isBreak = wanted == '\n' || wanted == '\r';
      int next = isBreak ? at : endOfCharacter(wanted, at);
      if (next != ABSENT) {
        at = next;
        afterLast = next;
        read++;
      } else if (read > 0 && at - afterLast < LONGEST_GAP && isGap(at)) {
        gaps.append(text, at, gap.end());
        at = gap.end();
      } else if (wanted == ' ' && at > afterLast) {
        read++; // A line was broken at this space.
      } else {
        break;
      }
    }
    boolean open = mayGoOn && (reachedEnd || (at == text.length() && read < key.length()));
    if (open && read > 0 && (read >= WORTH_WAITING || !holdsSpace(start))) {
      return UNFINISHED;
    }
    return read == key.length() ? at : ABSENT;
  }

  private boolean holdsSpace(int from) {
    return text.substring(from).chars().anyMatch(Character::isWhitespace);
  }

  private boolean isGap(int at) {
    return !Character.isLetterOrDigit(text.charAt(at)) && finds(gap, at);
  }

  private int endOfCharacter(char wanted, int at) {
    char found = text.charAt(at);
    boolean doubledQuote = found == wanted && (found == '\'' || found == '"');
    if ((mayStartEscape(found) || doubledQuote) && escaped(at) == wanted) {
      return escapeEnd;
    }
    if (found == '\\' && wanted == '\\' && finds(backslash, at)) {
      return backslash.end();
    }
    return found == wanted || (found == '+' && wanted == ' ') ? at + 1 : ABSENT;
  }

  /** The character that an escape here stands for, or {@link #ABSENT}. */
  int escaped(int at) {
    if (!finds(escape, at)) {
      return ABSENT;
    }
    escapeEnd = escape.end();
    if (escape.group("sign") != null) {
      return text.charAt(escapeEnd - 1);
    } else if (escape.group("quote") != null) {
      return text.charAt(at);
    } else if (escape.group("name") != null) {
      return NAMED.getOrDefault(escape.group("name"), '&');
    } else if (escape.group("octal") != null) {
      return Integer.parseInt(escape.group("octal"), 8);
    } else if (escape.group("decimal") != null) {
      return Integer.parseInt(escape.group("decimal"));
    }
    String digits =
        escape.group("hex") != null ? "hex" : escape.group("wide") != null ? "wide" : "entity";
    return Integer.parseInt(escape.group(digits), 16);
  }

  private boolean finds(Matcher matcher, int at) {
    boolean found = matcher.region(at, text.length()).lookingAt();
    reachedEnd |= matcher.hitEnd();
    return found;
  }
}
