package dev.iagent.workspace.documents;

import static java.text.Normalizer.normalize;

import java.text.Normalizer.Form;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Replaces a PDF's ligatures and look-alike characters with the usual ones, so that a search finds
 * its words.
 */
final class Typesetting {
  // Ligatures, the radicals that some fonts give for Chinese characters, and letters of formulas.
  private static final Pattern STAND_IN =
      Pattern.compile(
          "[\\uFB00-\\uFB06\\u2E80-\\u2FDF\\uF900-\\uFAFF\\x{1D400}-\\x{1D7FF}\\u00A0]");
  // Each radical and its character, where Unicode's normal forms do not join them.
  private static final String RADICALS =
      "⺟母⺠民⻁虎⻄西⻅见⻆角⻉贝⻋车⻑長⻓长⻔门⻘青⻙韦⻚页⻛风⻜飞⻝食⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻪黾⻬齐⻮齿⻰龙⻳龟";

  private Typesetting() {}

  static String undo(String text) {
    Matcher all = STAND_IN.matcher(text);
    return normalize(all.replaceAll(one -> Matcher.quoteReplacement(typed(one.group()))), Form.NFC);
  }

  private static String typed(String standIn) {
    int at = RADICALS.indexOf(standIn);
    return at < 0 ? normalize(standIn, Form.NFKC) : RADICALS.substring(at + 1, at + 2);
  }
}
