package dev.iagent.util;

import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compiles a regex for RE2/J, which matches in linear time but sets no limits on compiling. */
public final class Regexes {
  private static final int MAX_LENGTH = 1_000;
  private static final int MAX_WRITTEN_OUT_SIZE = 2_000;
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<inert>\\(\\?[a-zA-Z-]*\\)|\\\\Q\\\\E)"
              + "|\\{(?:\\d+,)?(?<times>\\d{1,9}),?}"
              + "|\\\\Q.*?(?:\\\\E|\\z)|\\\\[pPx]\\{[^}]*}|\\\\."
              + "|\\[\\^?+]?+(?:\\[:\\^?\\w+:]|\\\\.|[^]])*+]|.",
          Pattern.DOTALL);
  private static final Pattern HARD_TO_READ =
      Pattern.compile("\\||(?!^\\(\\?i\\))\\(|\\\\[xpPQ\\d]");
  private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[a-zA-Z]*i");

  // RE2/J never finishes looking for the other case of U+1C80 to U+1C88, alone or in a range.
  private static final Pattern MAY_HOLD_UNFOLDABLE =
      Pattern.compile(
          "[\\u1C80-\\u1C88]|\\\\x\\{|\\[.*[\\x00-\\u1C7F]-\\\\?[^\\x00-\\u1C7F]", Pattern.DOTALL);

  private Regexes() {}

  public static com.google.re2j.Pattern compile(String regex) {
    if (regex.isEmpty()) {
      throw new IagentException("The pattern is empty.", "Give the text to find, such as TODO.");
    }
    if (regex.length() > MAX_LENGTH || isTooLargeWrittenOut(regex)) {
      throw new IagentException(
          "The pattern is too long or repeats too much.",
          "Keep it to 1,000 characters, and to 2,000 with each {n} written out.");
    }
    if (IGNORES_CASE.matcher(regex).find() && MAY_HOLD_UNFOLDABLE.matcher(regex).find()) {
      throw new IagentException(
          "The pattern has characters whose case cannot be ignored.", "Leave out (?i).");
    }
    try {
      return com.google.re2j.Pattern.compile(regex);
    } catch (PatternSyntaxException e) {
      throw new IagentException(
          "The pattern is not a valid regex: {0}.",
          "Put \\ before a plain ( [ * + or ?, and use no look-around or back-reference.",
          e.getDescription());
    }
  }

  /** The longest run of letters that every match holds, or nothing if that is not plain to see. */
  public static String requiredText(String regex) {
    if (HARD_TO_READ.matcher(regex).find()) {
      return "";
    }
    String longest = "";
    var run = new StringBuilder();
    List<String> tokens = TOKEN.matcher(regex).results().map(MatchResult::group).toList();
    for (int i = 0; i < tokens.size(); i++) {
      boolean mayBeAbsent = i + 1 < tokens.size() && tokens.get(i + 1).matches("[*?]|\\{.*");
      if (!mayBeAbsent && tokens.get(i).matches("[^\\\\.^$*+?\\[{\\r\\n]|\\\\\\p{Punct}")) {
        run.append(tokens.get(i).replaceFirst("^\\\\", ""));
        longest = run.length() > longest.length() ? run.toString() : longest;
      } else {
        run.setLength(0);
      }
    }
    return longest;
  }

  private static boolean isTooLargeWrittenOut(String regex) {
    Deque<Long> groupStarts = new ArrayDeque<>();
    long size = 0;
    long last = 0;
    Matcher token = TOKEN.matcher(regex);
    while (size <= MAX_WRITTEN_OUT_SIZE && token.find()) {
      if (token.group("times") != null) {
        long repeated = last * Math.max(1, Long.parseLong(token.group("times")));
        size += repeated - last;
        last = repeated;
      } else if (token.group().equals("(")) {
        groupStarts.push(size);
      } else if (token.group().equals(")") && !groupStarts.isEmpty()) {
        last = ++size - groupStarts.pop();
      } else if (token.group().matches("[*+?]")) {
        size++;
        last++;
      } else if (token.group("inert") == null) {
        last = token.group().startsWith("\\Q") ? token.group().length() : 1;
        size += last;
      }
    }
    return size > MAX_WRITTEN_OUT_SIZE;
  }
}
