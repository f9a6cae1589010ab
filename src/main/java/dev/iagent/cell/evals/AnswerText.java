package dev.iagent.cell.evals;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The form in which a check compares an answer with a text. */
final class AnswerText {
  private static final Pattern SPACES = Pattern.compile("[\\s\\h]+");
  private static final Pattern DIGIT = Pattern.compile("\\p{Nd}");
  // A hyphen after a letter, or a number and its unit, is no minus: COVID-19, 3-5, 1月-3月.
  private static final Pattern NUMBER =
      Pattern.compile(
          """
          (?x) (?: (?<! [a-z)] | \\d[\\p{L}%°℃]{0,3} ) - )?
          (?: \\d++ (?: \\.\\d++ ){2,}+                                  # a version
            | (?<!\\d,) [1-9]\\d{0,2} (?: ,\\d{3} (?!\\d) )++ (?: \\.\\d++ )?  # with commas
            | (?: \\d++ (?: \\.\\d++ )? | (?<![\\w.]) \\.\\d++ ) (?: e[-+]?\\d{1,3} (?!\\w) )? )""");
  // A code such as 007 is not the number 7.
  private static final Pattern HAS_VALUE = Pattern.compile("-?+(?!0\\d)(?!.*\\..*\\.).{1,200}");

  // Such as 100,200,300, which is as likely three numbers as one.
  private static final Pattern LIST =
      Pattern.compile("(?<![\\d.,\\p{Sc}])[1-9]\\d\\d(?:,[1-9]\\d\\d){2,}+(?![.,]?\\d)");
  private static final Pattern OF_VERSIONS =
      Pattern.compile("(?i)(?<![a-z])(?:versions?\\b|(?:v|python ?)\\d+\\.\\d)|版本");
  // 3.10 is not 3.1 if it is a version, which $3.10 cannot be.
  private static final Pattern LAST_ZERO =
      Pattern.compile("(?<![\\d.,\\p{Sc}])\\d+\\.[1-9]\\d*0(?!\\.?\\d)");

  private AnswerText() {}

  /** Whether an answer holds a text. Numbers between commas may be read as a list. */
  static boolean contains(String answer, String text, String task) {
    boolean ofVersions = speakOfVersions(answer, text, task);
    String asList = LIST.matcher(answer).replaceAll(numbers -> numbers.group().replace(",", ", "));
    return Stream.of(answer, asList)
        .anyMatch(
            reading -> comparable(reading, ofVersions).contains(comparable(text, ofVersions)));
  }

  static boolean isSame(String answer, String text, String task) {
    boolean ofVersions = speakOfVersions(answer, text, task);
    return comparable(answer, ofVersions).equals(comparable(text, ofVersions));
  }

  private static boolean speakOfVersions(String... texts) {
    return Stream.of(texts).anyMatch(text -> OF_VERSIONS.matcher(text).find());
  }

  /** A version is given a third part, and so stays as it is written: 3.10 becomes 3.10.0. */
  private static String comparable(String text, boolean ofVersions) {
    return comparable(ofVersions ? LAST_ZERO.matcher(text).replaceAll("$0.0") : text);
  }

  /**
   * In lower case, on one line, and with each number as its value in brackets. So "1,250.0" is
   * "⟦1.25E+3⟧", in which "⟦25⟧" is not found.
   */
  static String comparable(String text) {
    String plain =
        oneLine(text).toLowerCase(Locale.ROOT).replaceAll("[−–－]", "-").replace('．', '.');
    return NUMBER
        .matcher(withPlainDigits(plain))
        .replaceAll(number -> "⟦" + value(number.group()) + "⟧");
  }

  static String oneLine(String text) {
    return SPACES.matcher(text).replaceAll(" ").strip();
  }

  private static String withPlainDigits(String text) {
    return DIGIT
        .matcher(text)
        .replaceAll(digit -> "" + Character.digit(digit.group().codePointAt(0), 10));
  }

  private static String value(String number) {
    return HAS_VALUE.matcher(number).matches()
        ? new BigDecimal(number.replace(",", "")).stripTrailingZeros().toString()
        : number;
  }
}
