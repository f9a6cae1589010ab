package dev.iagent.session;

import dev.iagent.agent.AgentLoop;
import dev.iagent.agent.Event;
import dev.iagent.agent.LimitReached;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.ToolResult;
import dev.iagent.session.data.AnswerSchema;
import dev.iagent.util.Texts;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** What can send an agent back to work after it has answered, each a bounded number of times. */
final class Reviewers {
  private static final int COMMAND_TRIES = 5;
  private static final int SCHEMA_TRIES = 3;
  private static final int OUTPUT_CHARACTERS = 4_000;

  private Reviewers() {}

  static AgentLoop.Reviewer of(Task task, ToolRegistry tools, RunContext context) {
    AgentLoop.Reviewer all = AgentLoop.Reviewer.NONE;
    if (task.until() != null) {
      all = all.then(until(task.until(), tools, context));
    }
    if (task.schema() != null) {
      all = all.then(fitting(task.schema(), context));
    }
    return all;
  }

  private static AgentLoop.Reviewer until(String command, ToolRegistry tools, RunContext context) {
    var tries = new AtomicInteger();
    return answer -> {
      ToolResult result = tools.runCommand(command, context);
      context.cancellation().throwIfCancelled();
      if (result.ok()) {
        return Optional.empty();
      }
      if (tries.incrementAndGet() == COMMAND_TRIES) {
        throw new LimitReached(
            "The --until command still fails after {0} tries.",
            "Read its output above, and change the task or the command.", COMMAND_TRIES);
      }
      context.notice("The `--until` command failed, so its output goes back to the model.");
      return Optional.of(
          "The task is done only when `%s` succeeds, and it failed. Fix the cause.\n%s"
              .formatted(command, Texts.cutMiddle(result.text(), OUTPUT_CHARACTERS)));
    };
  }

  private static AgentLoop.Reviewer fitting(AnswerSchema schema, RunContext context) {
    var tries = new AtomicInteger();
    return answer -> {
      Optional<String> objection = schema.objection(answer);
      if (objection.isEmpty()) {
        context.emit(new Event.DataShown(schema.value(answer)));
      } else if (tries.incrementAndGet() == SCHEMA_TRIES) {
        throw new LimitReached(
            "The answer still does not fit the schema after {0} tries.",
            "Simplify the schema or use another model. It was told: {1}",
            SCHEMA_TRIES,
            objection.get());
      } else {
        context.notice("Sent back to the model: {0}", objection.get());
      }
      return objection;
    };
  }
}
