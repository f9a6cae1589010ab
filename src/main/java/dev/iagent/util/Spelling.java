package dev.iagent.util;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a slip was meant to be. */
public final class Spelling {
  private static final int MAX_NAME_LENGTH = 100;

  private Spelling() {}

  public static Optional<String> nearest(String typed, Collection<String> names) {
    if (typed.length() > MAX_NAME_LENGTH) {
      return Optional.empty();
    }
    String slip = typed.toLowerCase(Locale.ROOT);
    int tolerated = Math.max(1, (slip.length() + 1) / 3);
    return names.stream()
        .filter(name -> distance(slip, name) <= tolerated || isStartOf(slip, name))
        .min(Comparator.comparingInt(name -> distance(slip, name)));
  }

  /** A remedy that offers the nearest name, or {@code otherwise} if none is near. */
  public static Text suggest(String typed, Collection<String> names, Text otherwise) {
    return nearest(typed, names).map(name -> Text.of("Did you mean {0}?", name)).orElse(otherwise);
  }

  private static boolean isStartOf(String slip, String name) {
    return slip.length() >= 4 && name.startsWith(slip);
  }

  /** Edit distance, in which swapping two neighbours is one edit. */
  private static int distance(String a, String b) {
    int[][] d = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          d[i][j] = i + j;
          continue;
        }
        int replace = d[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        d[i][j] = Math.min(replace, Math.min(d[i - 1][j], d[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          d[i][j] = Math.min(d[i][j], d[i - 2][j - 2] + 1);
        }
      }
    }
    return d[a.length()][b.length()];
  }
}
