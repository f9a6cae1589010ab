package dev.iagent.runtime;

import dev.iagent.core.Event;
import dev.iagent.core.Message;
import dev.iagent.core.RunContext;
import dev.iagent.core.Stopwatch;
import dev.iagent.core.Texts;
import dev.iagent.core.ToolCall;
import dev.iagent.core.ToolResult;
import dev.iagent.core.Transcript;
import dev.iagent.loop.AgentLoop;
import dev.iagent.loop.ArgumentCheck;
import dev.iagent.loop.Meter;
import dev.iagent.loop.Toolbox;
import dev.iagent.memory.CellRun;
import dev.iagent.memory.History;
import dev.iagent.replay.Cue;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Consumer;

/** The two things that a cell can set going: a task for an agent, and a direct call of a tool. */
public final class Runs {
  private final Session session;
  private final CellRun cell;

  public Runs(Session session, CellRun cell) {
    this.session = session;
    this.cell = cell;
  }

  /** Calls a tool with no model. The next task is told of the result. */
  public ToolResult call(String tool, String arguments, RunContext context) {
    Workbench workbench = session.workbench();
    // The agent's slips become results. The user's are errors, so they are looked for first.
    ArgumentCheck.check(workbench.tools().named(tool).spec(), arguments);
    var call = new ToolCall(UUID.randomUUID().toString(), tool, arguments);
    ToolResult result = workbench.tools().runForUser(call, context);
    var masked = new ToolCall(call.id(), tool, session.secrets().mask(arguments));
    session.history().remember(cell, masked, result);
    workbench.reportChanges(cell, context);
    context.cancellation().throwIfCancelled();
    return result;
  }

  /** Runs a task, and returns the answer. */
  public String task(Task task, RunContext context) {
    // All that can be refused comes first, before the conversation changes.
    AgentDefinition agent = task.agent();
    Toolbox all = session.workbench().tools();
    Toolbox tools = agent.tools() == null ? all : all.select(agent.tools());
    SystemPrompt system = SystemPrompt.of(agent, tools, session);
    String prompt = session.secrets().mask(session.variables().expand(task.prompt()));
    History.Opening opening = session.history().opening(agent.name(), cell, task.fresh());
    var cue =
        new Cue(agent.name(), system.fromNotebook(), opening.past(), prompt, cell.cellId(), root());
    ModelSource source = ModelSource.choose(agent, cue, session, context);

    var loop = new AgentLoop(source.model().model(), tools, system.whole(), task.maxSteps());
    try (var turn = session.history().begin(opening, new Message.User(prompt))) {
      context.emit(started(agent, source));
      announceRewind(opening, context);
      return measured(loop, turn, source.context());
    }
  }

  /** Has the next task tell the model of something that the user did. */
  public void tellNextTask(String news) {
    session.history().remember(cell, "[" + news + "]");
  }

  /** Drops the turns of this cell's earlier runs that no task has rewound, and counts them. */
  public long dropOutdatedTurns() {
    return session.history().dropEarlierRuns(cell);
  }

  private String measured(AgentLoop loop, Transcript turn, RunContext context) {
    session.guards().hold(session.workbench().workspace());
    var stopwatch = new Stopwatch();
    var meter = new Meter();
    boolean answered = false;
    try {
      Consumer<Event> watchers =
          meter.andThen(session.ledger().listener()).andThen(Diagnostics::log);
      String answer = loop.run(turn, context.watchedBy(watchers));
      answered = true;
      return answer;
    } finally {
      session.history().log().takeFailure().ifPresent(e -> context.notice(e.getMessage()));
      session.workbench().reportChanges(cell, context);
      context.emit(new Event.RunEnded(answered, meter.totals(), stopwatch.elapsed()));
    }
  }

  private Event started(AgentDefinition agent, ModelSource source) {
    return new Event.RunStarted(
        agent.name().isEmpty() ? null : agent.name(),
        source.model().name(),
        source.recording(),
        root(),
        session.history().log().path(),
        session.workbench().sandbox());
  }

  private static void announceRewind(History.Opening opening, RunContext context) {
    if (opening.rewinds()) {
      long later = opening.laterTurns();
      context.notice(
          "Rewound the conversation to just before this cell"
              + (later == 0 ? "." : ", and set " + Texts.count(later, "later turn") + " aside.")
              + (opening.leavesCallsOut()
                  ? " Direct calls in other cells since then are left out."
                  : ""));
    }
  }

  private Path root() {
    return session.workbench().workspace().root();
  }
}
