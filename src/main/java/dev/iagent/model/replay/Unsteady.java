package dev.iagent.model.replay;

import java.util.regex.Pattern;

/** What differs from one run to the next, though nothing has been changed. */
final class Unsteady {
  // Times, and the marks with which newer Pythons underline a traceback.
  private static final Pattern TIME =
      Pattern.compile(
          "\\d\\d:\\d\\d:\\d\\d(\\.\\d++)?|(?<![\\d.])(\\d++m)?(\\d++ ?[mµn]s|\\d++\\.\\d++ ?([mµn]?s|secs?|seconds))\\b|(?m:^ ++[~^]++\\n)");
  private static final Pattern DATE_OR_ID =
      Pattern.compile(
          """
          (?xi) \\d{4}[-/年]\\d\\d?[-/月]\\d\\d?日? (?:T(?=\\d))?
          | \\d\\d?:\\d\\d (?::\\d\\d (?:\\.\\d++)?)? (?:Z|[-+]\\d\\d:\\d\\d|\\ ?[AP]M)?
          | \\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day,
          | \\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*+\\ +\\d\\d?,?\\ \\d{4}
          | \\b1[6-9]\\d{8}\\.\\d++                                          # seconds since 1970
          | \\b\\p{XDigit}{8}(?:-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12}\\b | \\b0x\\p{XDigit}{8,}+
          | \\b(?:call|toolu|run|msg|resp|fc|rs)_\\w{8,}+""");

  private Unsteady() {}

  static String withoutTimes(String text) {
    return TIME.matcher(text).replaceAll("");
  }

  static String withoutTimesAndIds(String text) {
    return withoutTimes(withoutDatesAndIds(text));
  }

  static String withoutDatesAndIds(String text) {
    return DATE_OR_ID.matcher(text).replaceAll("<time>");
  }
}
