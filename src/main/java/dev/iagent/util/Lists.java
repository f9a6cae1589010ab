package dev.iagent.util;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Makes longer lists from lists that cannot be changed. */
public final class Lists {
  private Lists() {}

  public static <T> List<T> join(Collection<? extends T> first, Collection<? extends T> second) {
    return Stream.<T>concat(first.stream(), second.stream()).toList();
  }

  public static <T> List<T> plus(List<? extends T> list, T last) {
    return join(list, List.of(last));
  }
}
