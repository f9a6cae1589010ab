package dev.iagent.tool.interpreters.jshell;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A JSON object from the kernel. A field that is not there is empty. */
record Fields(Map<String, @Nullable Object> all) {
  @SuppressWarnings("unchecked") // JsonReader makes no other map.
  static Fields of(@Nullable Object json) {
    return new Fields(json instanceof Map ? (Map<String, @Nullable Object>) json : Map.of());
  }

  @Nullable Object get(String name) {
    return all.get(name);
  }

  boolean has(String name) {
    return get(name) != null;
  }

  String text(String name) {
    return Objects.toString(get(name), "");
  }

  long number(String name) {
    return get(name) instanceof Number number ? number.longValue() : 0;
  }

  boolean isTrue(String name) {
    return get(name) instanceof Boolean yes && yes;
  }

  List<?> list(String name) {
    return get(name) instanceof List<?> list ? list : List.of();
  }

  Fields object(String name) {
    return of(get(name));
  }
}
