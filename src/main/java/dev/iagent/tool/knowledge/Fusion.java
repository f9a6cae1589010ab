package dev.iagent.tool.knowledge;

import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.Collectors;

/**
 * Joins the ranking by words with the ranking by meaning. It adds scores rather than ranks, so that
 * a clear match of rare words is not pulled down by a model that is unsure.
 */
final class Fusion {
  private static final double WEIGHT_OF_WORDS = 0.5;

  /** A passage's score, of which more is better. */
  record Scored(long passage, double score) {}

  private Fusion() {}

  /**
   * Each ranking is scaled so that its best is 1. A passage with no word, or of average nearness,
   * has 0.
   */
  static List<Scored> best(List<Scored> byWords, List<Scored> byMeaning, int limit) {
    double mostWords = byWords.stream().mapToDouble(Scored::score).max().orElse(1);
    Map<Long, Double> words =
        byWords.stream()
            .collect(Collectors.toMap(Scored::passage, each -> each.score() / mostWords));
    DoubleSummaryStatistics nearness =
        byMeaning.stream().mapToDouble(Scored::score).summaryStatistics();
    double spread = Math.max(nearness.getMax() - nearness.getAverage(), 1e-9);
    Comparator<Scored> order =
        Comparator.comparingDouble(Scored::score).thenComparingLong(each -> -each.passage());
    var best = new PriorityQueue<>(order);
    for (Scored each : byMeaning) {
      double ofWords = words.getOrDefault(each.passage(), 0.0);
      double ofMeaning = (each.score() - nearness.getAverage()) / spread;
      double score = WEIGHT_OF_WORDS * ofWords + (1 - WEIGHT_OF_WORDS) * ofMeaning;
      best.add(new Scored(each.passage(), score));
      if (best.size() > limit) {
        best.remove();
      }
    }
    return best.stream().sorted(order.reversed()).toList();
  }
}
