package dev.iagent.runtime;

import dev.iagent.core.Event;
import dev.iagent.core.IagentException;
import dev.iagent.core.RunContext;
import dev.iagent.core.Tool;
import dev.iagent.settings.Setting;
import dev.iagent.teams.MemberTool;
import dev.iagent.teams.Runner;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Runs the tasks that agents and teams hand to named agents, each as a trace inside the cell's.
 *
 * @param callers the agents that are waiting for this work, outermost first
 */
record Delegation(Runs runs, List<String> callers) {
  private static final AtomicLong RUNS = new AtomicLong();

  /** What {@code caller} can delegate with. */
  Delegation from(String caller) {
    return new Delegation(runs, Stream.concat(callers.stream(), Stream.of(caller)).toList());
  }

  Tool asTool(AgentDefinition agent) {
    int maxSteps = runs.session().settings().integer(Setting.MAX_STEPS).orElseThrow();
    return new ScreenedTool(
        new MemberTool(
            agent.asMember(),
            (prompt, context) ->
                run(Task.of(agent, prompt, maxSteps), agent.name(), "", List.of(), context)),
        runs.session().secrets());
  }

  /** A runner that gives {@code task}, which is the team's, to any of its members. */
  Runner runner(Task task, RunContext context) {
    return new Runner() {
      @Override
      public String run(String member, String title, String handover, List<String> helpers) {
        var own = Task.of(runs.session().agents().named(member), task.prompt(), task.maxSteps());
        return Delegation.this.run(own, title, handover, helpers, context);
      }

      @Override
      public String consult(String title, String question) {
        var own =
            new Task(
                task.agent().withTools("none"), task.prompt(), 1, true, false, null, null, null);
        return Delegation.this.run(own, title, question, List.of(), context);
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
    return new TaskRun(runs, task, briefing, handover).run(new Bookkeeping(runs, false), inner);
  }
}
