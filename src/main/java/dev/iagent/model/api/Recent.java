package dev.iagent.model.api;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Keeps values by name, and forgets those that have gone longest unused. */
final class Recent<V> {
  static final int MAX_KEPT = 1_000;

  private final Map<String, V> values = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

  synchronized Optional<V> get(String name) {
    return Optional.ofNullable(values.get(name));
  }

  synchronized void put(String name, V value) {
    values.put(name, value);
    if (values.size() > MAX_KEPT) {
      values.remove(values.keySet().iterator().next());
    }
  }

  synchronized boolean isEmpty() {
    return values.isEmpty();
  }
}
