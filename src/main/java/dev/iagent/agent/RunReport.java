package dev.iagent.agent;

import dev.iagent.util.IagentException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What came of a task.
 *
 * @param answer empty if there was none
 * @param failure why the run could not finish, if it could not
 * @param task as it was typed
 * @param maxSteps the limit that it was given
 * @param ran its calls that can change something, as they really ran
 */
public record RunReport(
    String answer,
    List<ToolCall> calls,
    Totals totals,
    Duration took,
    @Nullable IagentException failure,
    String task,
    int maxSteps,
    List<Event.CallRan> ran) {
  public RunReport(
      String answer,
      List<ToolCall> calls,
      Totals totals,
      Duration took,
      @Nullable IagentException failure) {
    this(answer, calls, totals, took, failure, "", 0, List.of());
  }

  /** Reads a run that has ended, and the runs inside it. */
  public static RunReport of(
      Span run, String task, int maxSteps, @Nullable IagentException failure) {
    return new RunReport(
        failure == null && run.output().orElseThrow() instanceof Event.RunEnded end
            ? end.answer()
            : "",
        callsIn(run).toList(),
        Totals.of(run),
        run.took(),
        failure,
        task,
        maxSteps,
        ranIn(run).toList());
  }

  /**
   * Adds the steps and calls from before a fork. Their tokens are left out, since the fork did not
   * pay for them.
   */
  public RunReport after(List<Span> earlier) {
    int steps = earlier.stream().mapToInt(span -> Totals.of(span).steps()).sum();
    return new RunReport(
        answer,
        Stream.concat(earlier.stream().flatMap(RunReport::callsIn), calls.stream()).toList(),
        totals.plus(new Totals(steps, Usage.NONE, Duration.ZERO, Duration.ZERO)),
        took,
        failure,
        task,
        maxSteps,
        Stream.concat(earlier.stream().flatMap(RunReport::ranIn), ran.stream()).toList());
  }

  private static Stream<ToolCall> callsIn(Span top) {
    return top.tree()
        .flatMap(span -> span.reply().stream())
        .flatMap(reply -> reply.message().calls().stream());
  }

  private static Stream<Event.CallRan> ranIn(Span top) {
    return top.tree()
        .filter(span -> span.input() instanceof Event.CallStarted call && call.place() > 0)
        .flatMap(span -> span.notes(Event.CallRan.class));
  }

  /** For work that ran no task. */
  public static RunReport empty(@Nullable IagentException failure) {
    return new RunReport("", List.of(), Totals.NONE, Duration.ZERO, failure);
  }

  public String answerOrThrow() {
    if (failure != null) {
      throw failure;
    }
    return answer;
  }
}
