package dev.iagent.agent;

import dev.iagent.util.IagentException;
import java.time.Duration;
import java.util.List;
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
