package dev.iagent.cell;

import dev.iagent.cell.render.ComparisonView;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The latest comparisons, each known by all that it was given, so that one can be taken up again.
 */
final class Comparisons {
  private static final int KEPT = 10;

  private final Map<List<?>, ComparisonView> views = new LinkedHashMap<>();

  synchronized Optional<ComparisonView> find(List<?> given) {
    return Optional.ofNullable(views.get(given));
  }

  synchronized void keep(List<?> given, ComparisonView view) {
    views.remove(given);
    views.put(given, view);
    if (views.size() > KEPT) {
      views.remove(views.keySet().iterator().next());
    }
  }
}
