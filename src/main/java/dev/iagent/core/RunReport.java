package dev.iagent.core;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What came of a task, for checks to look at.
 *
 * @param answer empty if there was none
 * @param failure why the run could not finish, if it could not
 */
public record RunReport(
    String answer,
    List<ToolCall> calls,
    Totals totals,
    Duration took,
    @Nullable IagentException failure) {}
