package dev.iagent.tool.notes;

import dev.iagent.util.sqlite.SearchText;
import dev.iagent.util.sqlite.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the notes that have any word of a query. SQLite's own ranking visits every match, so this
 * ranks only each word's newest matches and those of the whole query.
 */
record NoteSearch(Sql sql, long category) {
  private static final int CANDIDATES_PER_WORD = 50;

  /** Ids, best first: notes with more of the words, and with rarer ones; then the newer. */
  List<Long> best(String query, int limit) throws SQLException {
    List<String> wanted = wanted(query);
    int window = Math.max(limit, CANDIDATES_PER_WORD);
    Map<Long, Double> scores = new HashMap<>();
    for (String word : wanted) {
      List<Long> ids = newest(word, window);
      ids.forEach(id -> scores.merge(id, 1 + 1.0 / ids.size(), Double::sum));
    }
    if (wanted.size() > 1) {
      newest(String.join(" AND ", wanted), limit).forEach(id -> scores.put(id, Double.MAX_VALUE));
    }
    return scores.entrySet().stream()
        .sorted(
            Map.Entry.<Long, Double>comparingByValue().thenComparing(Map.Entry::getKey).reversed())
        .limit(limit)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** A run of Chinese that no note has whole is probably several words, so its pairs stand in. */
  private List<String> wanted(String query) throws SQLException {
    List<String> wanted = new ArrayList<>();
    for (List<String> terms : SearchText.query(query)) {
      String whole = "(" + String.join(" AND ", terms) + ")";
      wanted.addAll(terms.size() > 1 && !newest(whole, 1).isEmpty() ? List.of(whole) : terms);
    }
    return wanted;
  }

  private List<Long> newest(String match, int limit) throws SQLException {
    return sql.numbers(
        "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid DESC LIMIT ?",
        inCategory(match),
        limit);
  }

  private String inCategory(String match) {
    return category == NoteTables.ANY_CATEGORY
        ? match
        : "(" + match + ") AND " + NoteTables.categoryTerm(category);
  }
}
