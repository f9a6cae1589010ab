package dev.iagent.util;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Small jobs on text that every layer has. */
public final class Texts {
  private static final Pattern CUT =
      Pattern.compile("(?m)^\\[(… .* …|Lines? \\d.* offset=\\d+.*)]$");

  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private Texts() {}

  /** "1 line", "1,200 lines". */
  public static String count(long n, String noun) {
    return number(n) + " " + noun + (n == 1 ? "" : "s");
  }

  /** "1,200". Not by String.format, which a step would call often enough to show in a profile. */
  public static String number(long n) {
    var digits = new StringBuilder(Long.toString(n));
    for (int at = digits.length() - 3; at > (n < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** Keeps about {@code limit} characters, from both ends, and says how many are left out. */
  public static String cutMiddle(String text, int limit) {
    if (text.length() <= limit) {
      return text;
    }
    int headEnd = boundary(text, limit / 2);
    int tailStart = boundary(text, text.length() - limit / 2);
    return text.substring(0, headEnd)
        + "\n[… "
        + count(tailStart - headEnd, "character")
        + " cut …]\n"
        + text.substring(tailStart);
  }

  /** Whether a tool's result has one of the lines that stand for a part which is left out. */
  public static boolean isCut(String text) {
    return CUT.matcher(text).find();
  }

  /** Keeps at most {@code limit} characters from the start, marking a cut with an ellipsis. */
  public static String cutEnd(String text, int limit) {
    return text.length() <= limit ? text : text.substring(0, boundary(text, limit)) + "…";
  }

  /** Windows editors start a file with a mark that no parser expects. */
  public static String withoutBom(String text) {
    return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
  }

  // Half an emoji is not valid Unicode, and providers refuse it.
  private static int boundary(String text, int index) {
    boolean midPair =
        index > 0 && index < text.length() && Character.isLowSurrogate(text.charAt(index));
    return midPair ? index - 1 : index;
  }

  /**
   * Replaces a folder's path wherever a text has it whole: /data is no part of /data2 or /old/data.
   */
  public static String relocate(String text, Path folder, String replacement) {
    String path = folder.toString();
    return text.contains(path)
        ? text.replaceAll(
            "(?<![\\w.-])" + Pattern.quote(path) + "(?![\\w-])",
            Matcher.quoteReplacement(replacement))
        : text;
  }
}
