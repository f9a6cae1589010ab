package dev.iagent.runtime;

import static java.util.stream.Collectors.joining;

import dev.iagent.core.Event;
import dev.iagent.core.Json;
import dev.iagent.core.Message;
import dev.iagent.core.RunContext;
import dev.iagent.core.RunReport;
import dev.iagent.core.ToolCall;
import dev.iagent.core.ToolResult;
import dev.iagent.core.ToolSpec;
import dev.iagent.core.Totals;
import dev.iagent.loop.ArgumentCheck;
import dev.iagent.memory.CellRun;
import dev.iagent.replay.Cue;
import dev.iagent.teams.Member;
import dev.iagent.teams.Team;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The things that a cell can set going: tasks for an agent, and direct calls of a tool. */
public record Runs(Session session, CellRun cell, Rewind rewind) {

  public Runs(Session session, CellRun cell) {
    this(session, cell, new Rewind(session, cell));
  }

  public @Nullable String cellId() {
    return cell.cellId();
  }

  /** Runs a task, and returns the answer; empty if its condition did not hold. */
  public Optional<String> task(Task task, RunContext context) {
    Briefing briefing = briefing(task, context);
    session.lastRun().forget();
    if (task.condition() != null) {
      rewind.make(context);
      if (!probe(task.condition(), context).ok()) {
        context.notice("The `--if` command failed, so the task was skipped.");
        rewind.keep();
        return Optional.empty();
      }
    }
    return Optional.of(
        new TaskRun(this, task, briefing, "").run(Bookkeeping.outermost(this), context));
  }

  /** Has a team work on a task, whose own agent is only consulted, as a router. */
  public void team(Team team, Task task, RunContext context) {
    session.lastRun().forget();
    rewind.make(context);
    String names = team.members().stream().map(Member::name).collect(joining(", "));
    context.emit(started(team.mode().word() + " team", names, null, 0));
    Bookkeeping.outermost(this)
        .around(
            context,
            watched -> {
              String answer = team.work(new Delegation(this, task, List.of()).runner(watched));
              watched.emit(new Event.TeamAnswered(answer));
              return answer;
            });
  }

  /** The tools that an agent would be offered. */
  public List<ToolSpec> toolsOf(AgentDefinition agent, RunContext context) {
    return briefing(agent, context).tools().specs();
  }

  /** For looking at; no task is run with it. */
  Briefing briefing(AgentDefinition agent, RunContext context) {
    return briefing(Task.of(agent, "", 1), context);
  }

  private Briefing briefing(Task task, RunContext context) {
    return Briefing.of(task.agent(), List.of(), new Delegation(this, task, List.of()), context);
  }

  /** What a recording knows a task by. */
  Cue cue(AgentDefinition agent, Briefing briefing, List<Message> past, String prompt) {
    String who = session.branchLabel().orElse(agent.name());
    Path workspace = session.workbench().workspace().root();
    return new Cue(who, briefing.system().fromNotebook(), past, prompt, cell.cellId(), workspace);
  }

  Event started(String agent, String model, @Nullable String recording, int toolsLeftOut) {
    Workbench workbench = session.workbench();
    return new Event.RunStarted(
        agent.isEmpty() ? null : agent,
        model,
        recording,
        workbench.workspace().root(),
        workbench.isTemporary(),
        session.history().log().path(),
        workbench.describeSandbox(),
        toolsLeftOut);
  }

  /** Calls a tool with no model. The next task is told of the result. */
  public ToolResult call(String tool, String arguments, RunContext context) {
    // The agent's slips become results. The user's are errors, so they are looked for first.
    ArgumentCheck.check(session.workbench().forUser(tool, context).named(tool).spec(), arguments);
    ToolResult result = runForUser(tool, arguments, context);
    var call = new ToolCall("", tool, session.secrets().mask(arguments));
    session.history().remember(cell, call, result);
    session
        .lastRun()
        .directCallEnded(
            new RunReport(result.text(), List.of(call), Totals.NONE, Duration.ZERO, null));
    return finish(result, context);
  }

  /** Runs a command for its verdict. The next task is not told of it. */
  public ToolResult probe(String command, RunContext context) {
    return finish(shell(command, context), context);
  }

  /** Has the next task tell the model of something that the user did. */
  public void tellNextTask(String news) {
    session.history().remember(cell, "[" + news + "]");
  }

  /** Drops the turns of this cell's earlier runs that no task has rewound, and counts them. */
  public long dropOutdatedTurns() {
    return session.history().dropEarlierRuns(cell);
  }

  ToolResult shell(String command, RunContext context) {
    return runForUser("bash", Json.object().put("command", command).toString(), context);
  }

  private ToolResult runForUser(String tool, String arguments, RunContext context) {
    var call = new ToolCall(UUID.randomUUID().toString(), tool, arguments);
    return session.workbench().forUser(tool, context).runForUser(call, context);
  }

  private ToolResult finish(ToolResult result, RunContext context) {
    session.workbench().reportChanges(cell, context);
    context.cancellation().throwIfCancelled();
    return result;
  }
}
