package dev.iagent.runtime;

import dev.iagent.core.Event;
import dev.iagent.core.IagentException;
import dev.iagent.core.RunContext;
import dev.iagent.core.Tool;
import dev.iagent.teams.MemberTool;
import dev.iagent.teams.Runner;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Runs the tasks that agents and teams hand to named agents, each as a trace inside the cell's.
 *
 * @param callers the agents that are waiting for this work, outermost first
 * @param origin the task that the user typed, whose step limit and pauses hold inside too
 */
record Delegation(Runs runs, Task origin, List<String> callers) {
  private static final AtomicLong RUNS = new AtomicLong();

  /** What {@code caller} can delegate with. */
  Delegation from(String caller) {
    return new Delegation(
        runs, origin, Stream.concat(callers.stream(), Stream.of(caller)).toList());
  }

  Tool asTool(AgentDefinition agent) {

    return new ScreenedTool(
        new MemberTool(
            agent.asMember(),
            (prompt, context) ->
                run(origin.handedTo(agent, prompt), agent.name(), "", List.of(), context)),
        runs.session().secrets());
  }

  /** A runner that gives the task, which is a team's, to any of its members. */
  Runner runner(RunContext context) {
    return new Runner() {
      @Override
      public String run(String member, String title, String handover, List<String> helpers) {
        var own = origin.handedTo(runs.session().agents().named(member), origin.prompt());
        return Delegation.this.run(own, title, handover, helpers, context);
      }

      @Override
      public String consult(String title, String question) {
        return Delegation.this.run(origin.asQuestion(), title, question, List.of(), context);
      }
    };
  }

  private String run(
      Task task, String title, String handover, List<String> helpers, RunContext outer) {
    String name = task.agent().name();
    if (!name.isEmpty() && callers.contains(name)) {
      throw new IagentException(
          name + " is itself waiting for this work.", "Do it without " + name + ".");
    }
    long id = RUNS.incrementAndGet();
    var inner =
        new RunContext(
            event -> outer.emit(new Event.Nested(id, title, event)),
            outer.person(),
            outer.cancellation());
    Briefing briefing = Briefing.of(task.agent(), helpers, this, inner);
    return new TaskRun(runs, task, briefing, handover).run(Bookkeeping.inner(runs), inner);
  }
}
