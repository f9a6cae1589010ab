package dev.iagent.util.sqlite;

import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prepares passages, and questions in everyday words, for a search that is ranked by BM25. */
public final class Prose {
  private static final int MAX_TERMS = 64;
  private static final Pattern WRAPPED = Pattern.compile("(?<=\\p{IsHan})\\n(?=\\p{IsHan})");
  private static final Pattern ASKING =
      Pattern.compile("请问|为什么|什么时候|什么|怎么样|怎么办|怎么|怎样|如何|哪里|哪些|哪个|多少|多久|是否|可以|[吗呢]");
  private static final Pattern FILLER =
      Pattern.compile(
          "a|about|an|and|are|at|be|by|can|could|did|do|does|for|from|how|i|if|in|is|it|many|me"
              + "|much|my|of|on|or|please|s|should|tell|that|the|there|this|to|was|we|were|what"
              + "|when|where|which|who|why|will|with|would|you|[的了是在和我你有要能会几]");

  private Prose() {}

  /** What to put in the index for a passage. Repeats are kept, since they count. */
  public static String indexed(String passage) {
    return SearchText.everyWord(WRAPPED.matcher(passage).replaceAll(""))
        .flatMap(word -> Stream.concat(SearchText.pieces(word, 2).stream(), characters(word)))
        .collect(Collectors.joining(" "));
  }

  /**
   * An FTS5 query for the passages that have any keyword of a question; empty if it has no words.
   * In Chinese a word is a pair of neighbours, or all the characters of a run in any order.
   */
  public static Optional<String> match(String question) {
    List<String> words = keywords(question);
    if (words.isEmpty()) {
      return Optional.empty();
    }
    String terms =
        joined(words.stream().flatMap(word -> SearchText.pieces(word, 2).stream()), " OR ");
    var required = new StringJoiner(" OR ", "(", ")").add(terms);
    var ranked = new StringJoiner(" OR ", "(", ")").add(terms);
    for (String word : words) {
      List<String> characters = characters(word).filter(Prose::isKeyword).toList();
      if (!characters.isEmpty()) {
        required.add("(" + joined(characters.stream(), " AND ") + ")");
        ranked.add(joined(characters.stream(), " OR "));
      }
    }
    // The second half finds nothing more: it lets a lone character add to a passage's score.
    return Optional.of(required + " AND " + ranked);
  }

  private static List<String> keywords(String question) {
    List<String> found =
        SearchText.everyWord(ASKING.matcher(question).replaceAll(" "))
            .filter(Prose::isKeyword)
            .toList();
    Stream<String> words = found.isEmpty() ? SearchText.everyWord(question) : found.stream();
    return words.distinct().limit(MAX_TERMS).toList();
  }

  private static boolean isKeyword(String word) {
    return !FILLER.matcher(word).matches();
  }

  /** The characters of an unspaced run that has several. */
  private static Stream<String> characters(String word) {
    List<String> characters = SearchText.pieces(word, 1);
    return characters.size() > 1 ? characters.stream() : Stream.empty();
  }

  // Quoted, so that no term is an operator.
  private static String joined(Stream<String> terms, String operator) {
    return terms
        .distinct()
        .limit(MAX_TERMS)
        .map(term -> '"' + term + '"')
        .collect(Collectors.joining(operator));
  }
}
