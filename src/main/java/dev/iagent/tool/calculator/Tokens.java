package dev.iagent.tool.calculator;

import dev.iagent.util.IagentException;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.regex.Pattern;

/** An expression as numbers, names and signs, whichever keyboard it was typed on. */
final class Tokens {
  static final String END = "";

  private static final int MAX_EXPRESSION_LENGTH = 10_000;
  private static final Pattern TOKEN =
      Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?|[a-z][a-z0-9_]*|\\*\\*|//|\\S");
  private static final Pattern SUPERSCRIPT = Pattern.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+");
  private static final Pattern FRACTION = Pattern.compile("[¼-¾⅐-⅞]");
  private static final Map<String, String> SYNONYMS =
      Map.of(
          "×", "*", "·", "*", "÷", "/", "⁄", "/", "−", "-", "–", "-", "**", "^", "π", "pi", "mod",
          "%");

  private final Queue<String> rest = new ArrayDeque<>();

  Tokens(String expression) {
    if (expression.length() > MAX_EXPRESSION_LENGTH) {
      throw new IagentException(
          "The expression is longer than {#0} character(s).",
          "Work it out in parts.",
          MAX_EXPRESSION_LENGTH);
    }
    TOKEN
        .matcher(plain(expression))
        .results()
        .forEach(token -> rest.add(SYNONYMS.getOrDefault(token.group(), token.group())));
  }

  String peek() {
    return Objects.requireNonNullElse(rest.peek(), END);
  }

  String next() {
    return Objects.requireNonNullElse(rest.poll(), END);
  }

  /** Moves past the token if it is next. */
  boolean take(String token) {
    boolean found = peek().equals(token);
    if (found) {
      next();
    }
    return found;
  }

  private static String plain(String expression) {
    // Normalising makes full-width forms plain, but alone it would read 2² as 22 and 1½ as 11/2.
    String marked = SUPERSCRIPT.matcher(expression).replaceAll("^($0)");
    marked = FRACTION.matcher(marked).replaceAll("($0)");
    return Normalizer.normalize(marked, Normalizer.Form.NFKC)
        .toLowerCase(Locale.ROOT)
        .replace("math.", "")
        .strip()
        .replaceFirst("^=|= ?\\??$", "");
  }
}
