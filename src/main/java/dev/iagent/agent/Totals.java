package dev.iagent.agent;

import java.time.Duration;
import java.util.stream.Stream;

/** What one run, or several, took. The answer counts as a step. */
public record Totals(int steps, Usage usage, Duration modelTime, Duration toolTime) {
  public static final Totals NONE = new Totals(0, Usage.NONE, Duration.ZERO, Duration.ZERO);

  /**
   * What a span took, with all that is inside it. A request that failed is no step, but took time.
   */
  public static Totals of(Span span) {
    Totals inside = span.children().map(Totals::of).reduce(NONE, Totals::plus);
    // The time of an agent that is called as a tool is counted with that call.
    return own(span)
        .plus(
            span.input() instanceof Event.CallStarted
                ? new Totals(inside.steps, inside.usage, Duration.ZERO, Duration.ZERO)
                : inside);
  }

  /** The same without the spans inside it. */
  public static Totals own(Span span) {
    if (span.input() instanceof Event.RequestStarted) {
      Usage usage =
          Stream.concat(
                  span.notes(Event.Summarised.class).map(Event.Summarised::summary),
                  span.reply().stream())
              .map(Reply::usage)
              .reduce(Usage.NONE, Usage::plus);
      return new Totals(span.reply().isPresent() ? 1 : 0, usage, span.took(), Duration.ZERO);
    }
    return span.input() instanceof Event.CallStarted
        ? new Totals(0, Usage.NONE, Duration.ZERO, span.took())
        : NONE;
  }

  public Totals plus(Totals other) {
    return new Totals(
        steps + other.steps,
        usage.plus(other.usage),
        modelTime.plus(other.modelTime),
        toolTime.plus(other.toolTime));
  }
}
