package dev.iagent.util.sqlite;

import java.text.Normalizer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Prepares text and queries for SQLite's full-text search, which knows only words between spaces.
 * Chinese has no spaces, so each character and each pair of neighbours is indexed as a word.
 */
public final class SearchText {
  /** Folds case, accents and English endings. */
  public static final String TOKENIZER = "porter unicode61 remove_diacritics 2";

  private static final String UNSPACED = "\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}";
  private static final Pattern UNSPACED_RUN = Pattern.compile("[" + UNSPACED + "]+");
  private static final Pattern WORD =
      Pattern.compile(UNSPACED_RUN + "|[\\p{L}\\p{N}&&[^" + UNSPACED + "]]+");
  private static final Pattern SYMBOL = Pattern.compile("[\\p{S}\\p{P}]");
  private static final Set<String> FILLERS =
      Set.of("a", "an", "and", "are", "in", "is", "of", "or", "s", "the", "to", "what");
  private static final int MAX_TERMS = 32;

  private SearchText() {}

  /** What to put in the index for a text. */
  public static String indexed(String text) {
    Set<String> terms = new LinkedHashSet<>(symbols(text));
    for (String word : words(text)) {
      terms.addAll(pieces(word, 1));
      terms.addAll(pieces(word, 2));
    }
    return String.join(" ", terms);
  }

  /**
   * The words of a query, each as the terms that a text with that word has in the index. Fillers
   * and symbols count only where there is nothing else. Terms are quoted, so none is an operator.
   */
  public static List<List<String>> query(String query) {
    List<String> words = words(query);
    List<String> keywords = words.stream().filter(word -> !FILLERS.contains(word)).toList();
    List<String> wanted = words.isEmpty() ? symbols(query) : keywords.isEmpty() ? words : keywords;
    return wanted.stream().limit(MAX_TERMS).map(SearchText::terms).toList();
  }

  private static List<String> terms(String word) {
    return pieces(word, 2).stream().limit(MAX_TERMS).map(term -> '"' + term + '"').toList();
  }

  private static List<String> words(String text) {
    return everyWord(text).distinct().toList();
  }

  /** The words in order, repeats too. An unspaced run counts as one. */
  static Stream<String> everyWord(String text) {
    return matches(WORD, text);
  }

  static boolean isUnspaced(String word) {
    return UNSPACED_RUN.matcher(word).matches();
  }

  // The tokenizer drops symbols, so they are spelt out.
  private static List<String> symbols(String text) {
    return matches(SYMBOL, text).distinct().map(symbol -> "sym" + symbol.codePointAt(0)).toList();
  }

  private static Stream<String> matches(Pattern pattern, String text) {
    // NFKC turns the full-width letters of a Chinese keyboard into plain ones.
    String folded = Normalizer.normalize(text, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    return pattern.matcher(folded).results().map(MatchResult::group);
  }

  /** Every stretch of {@code size} characters in an unspaced run; any other word is kept whole. */
  static List<String> pieces(String word, int size) {
    int[] characters = word.codePoints().toArray();
    if (characters.length < size || !isUnspaced(word)) {
      return List.of(word);
    }
    return IntStream.rangeClosed(0, characters.length - size)
        .mapToObj(start -> new String(characters, start, size))
        .toList();
  }
}
