package dev.iagent.agent;

import org.jspecify.annotations.Nullable;

/**
 * Tokens and money spent.
 *
 * @param input tokens read, the cached ones included
 * @param dollars null where no price is known
 */
public record Usage(long input, long cachedInput, long output, @Nullable Double dollars) {
  public static final Usage NONE = new Usage(0, 0, 0, null);

  public long tokens() {
    return input + output;
  }

  public Usage plus(Usage other) {
    return new Usage(
        input + other.input,
        cachedInput + other.cachedInput,
        output + other.output,
        sum(dollars, other.dollars));
  }

  private static @Nullable Double sum(@Nullable Double a, @Nullable Double b) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    return a + b;
  }
}
