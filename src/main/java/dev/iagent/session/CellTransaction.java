package dev.iagent.session;

import dev.iagent.agent.Message;
import dev.iagent.agent.RunContext;
import dev.iagent.conversation.CellRun;
import dev.iagent.conversation.History;
import dev.iagent.conversation.OpenTurn;
import dev.iagent.conversation.Turn;
import dev.iagent.model.replay.TaskIdentity;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.Text;
import dev.iagent.workspace.changes.ChangeTracker;
import dev.iagent.workspace.changes.Undo;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One run of a cell, and the owner of its rewind. If the cell has run before, its tasks start from
 * just before it: the conversation goes back and, in a temporary workspace, so do files, notes and
 * to-dos. A cell that fails before any reply is rolled back. Any thread may call it.
 */
public final class CellTransaction {
  private final History history;
  private final Workbenches workbenches;
  private final Settings settings;
  private final CellRun run;
  private final List<OpenTurn> turns = new ArrayList<>();
  private final Deque<Runnable> restores = new ArrayDeque<>();
  private final Map<Object, Integer> timesAsked = new HashMap<>();
  private MissChoice onMiss = new MissChoice();
  private boolean hasTask;
  private int tasksRunning;
  private Runnable endCheckpoint = () -> {};
  private boolean setTurnsAside;

  CellTransaction(
      @Nullable String cellId, History history, Workbenches workbenches, Settings settings) {
    this.history = history;
    this.workbenches = workbenches;
    this.settings = settings;
    this.run = history.newRun(cellId);
  }

  public CellRun run() {
    return run;
  }

  /** Goes back to just before the cell. Doing so again changes nothing. */
  public synchronized void rewind(Task task, RunContext context) {
    hasTask = true;
    History.Rewound rewound = history.rewind(start(task));
    restores.push(rewound.restore());
    Workbench bench = workbenches.current();
    if (!rewound.turns().isEmpty()) {
      setTurnsAside = true;
      announce(rewound, context);
    }
    warnOfVariables(rewound.repeated(), bench, context);
    long place = rewound.toPlace() ? history.placeOf(run) : Long.MAX_VALUE;
    Runnable restoreEffects = bench.checkpoints().rewind(run, place, context);
    restores.push(
        () -> {
          if (workbenches.current().equals(bench)) {
            restoreEffects.run();
          }
        });
  }

  /** Whether an earlier run of the cell has left a turn in a conversation. */
  public boolean ranTaskBefore() {
    return history.turns().stream().anyMatch(turn -> !turn.isSetAside() && run.repeats(turn.run()));
  }

  /** Ends a cell that has run well. Returns how many turns it drops, as it no longer has a task. */
  public synchronized long commit() {
    long dropped = hasTask ? 0 : history.dropEarlierRuns(run);
    if (dropped > 0) {
      workbenches
          .current()
          .checkpoints()
          .markDeleted(List.of(Objects.requireNonNull(run.cellId())));
    }
    return dropped;
  }

  /** Ends a cell that has failed. It keeps its place, for when it is mended. */
  public synchronized void rollBack(RunContext context) {
    if (turns.stream().noneMatch(OpenTurn::hasReply)) {
      restores.forEach(Runnable::run);
      history.keepPlace(run);
      if (setTurnsAside) {
        context.notice("The model gave no reply, so all is as it was before this run.");
      }
    }
  }

  /**
   * Puts a fork in the place of the task that it came from. Running that task's cell again then
   * rewinds the fork.
   */
  public Undo.Reversed adopt(Fork end, RunContext context) {
    Workbench bench = workbenches.current();
    Runnable endStretch =
        bench.isTemporary()
            ? bench.checkpoints().followFork(end.cell(), history.placeOf(end.cell()))
            : () -> {};
    Undo.Reversed files;
    try {
      files = end.moment().apply(bench, run, context.cancellation());
    } finally {
      endStretch.run();
    }
    int later = history.setAsideAfter(end.cell());
    history.adoptOthers(end.task().agent().name(), end.others(), end.cell());
    if (!end.task().fresh()) {
      later += Math.max(0, history.adopt(end.task().agent().name(), end.past(), end.cell()) - 1);
    }
    if (later > 0) {
      context.notice("Set {#0} later turn(s) aside.", later);
    }
    history.log().flush().ifPresent(context::notice);
    return files;
  }

  /** Announces, and keeps for undo, what the cell has changed since this was last called. */
  public void reportChanges(RunContext context) {
    workbenches.current().reportChanges(run, context);
  }

  /**
   * Does work that should change only copies of the workspace. With no sandbox it can reach the
   * real one, so what happens there meanwhile is announced and kept for undo.
   *
   * @return whether the real workspace stayed as it was
   */
  public boolean inCopies(Runnable work, RunContext context) {
    Workbench bench = workbenches.current();
    if (bench.commands().isSandboxed()) {
      work.run();
      return true;
    }
    reportChanges(context);
    boolean isUntouched;
    try (var unused = bench.tracker().watchAll(context.cancellation())) {
      work.run();
    } finally {
      ChangeTracker.Changes changes = bench.reportChanges(run, context);
      isUntouched = changes.all().isEmpty() && changes.untracked().isEmpty();
      if (!isUntouched) {
        context.notice(
            "The real workspace changed meanwhile. With no sandbox, a run can reach it from its copy, so do not rely on this result. `%undo` takes the changes back.");
      }
    }
    return isUntouched;
  }

  /** Drops the turns of deleted cells, and counts them. Their files go with the next rewind. */
  public long dropCells(List<String> cellIds) {
    workbenches.current().checkpoints().markDeleted(cellIds);
    return history.dropCells(cellIds);
  }

  synchronized OpenTurn turnFor(Task task) {
    var turn = new OpenTurn(history, start(task), turnsSent());
    turns.add(turn);
    return turn;
  }

  /** Where a new cell's task would start. */
  OpenTurn turnAtEnd(AgentDefinition agent) {
    return new OpenTurn(
        history,
        new History.Start(agent.name(), history.newRun(null), History.Giver.USER, false, false),
        turnsSent());
  }

  /** Starts to track the files, notes and to-dos that a task changes. */
  synchronized void enterTask() {
    Workbench bench = workbenches.current();
    if (tasksRunning++ == 0) {
      bench.setInTask(true);
      // Only a temporary workspace is rewound when a cell runs again.
      endCheckpoint =
          bench.isTemporary() ? bench.checkpoints().follow(run, history.placeOf(run)) : () -> {};
    }
  }

  /** Tasks that overlap share the files, so the last to end reports what they all have changed. */
  synchronized void leaveTask(RunContext context) {
    if (--tasksRunning == 0) {
      reportChanges(context);
      endCheckpoint.run();
      workbenches.current().setInTask(false);
    }
  }

  /**
   * Numbers a task or request that this run of the cell repeats, so that each gets its own recorded
   * reply.
   */
  synchronized TaskIdentity numbered(TaskIdentity identity) {
    return identity.numbered(timesAsked);
  }

  /** Has a branch ask the user of the cell that opened it, when a recording lacks a task. */
  public CellTransaction askingThrough(CellTransaction other, RunContext itsContext) {
    onMiss = other.onMiss.askingIn(itsContext);
    return this;
  }

  MissChoice onMiss() {
    return onMiss;
  }

  History history() {
    return history;
  }

  private int turnsSent() {
    return settings.integer(Setting.HISTORY_TURNS).orElse(Integer.MAX_VALUE);
  }

  private History.Start start(Task task) {
    // Agents share the files, so where those are rewound, every conversation must be.
    return new History.Start(
        task.agent().name(),
        run,
        task.handover().giver(),
        task.fresh(),
        workbenches.current().isTemporary());
  }

  private void announce(History.Rewound rewound, RunContext context) {
    long later = rewound.turns().stream().filter(turn -> !run.repeats(turn.run())).count();
    Text news =
        Text.of(
            later == 0
                ? "Rewound the conversation to just before this cell."
                : "Rewound the conversation to just before this cell, and set {#0} later turn(s) aside.",
            later);
    context.notice(
        news.then(
            rewound.leftCallsOut()
                ? Text.of("Direct calls in other cells since then are left out.")
                : Text.NONE));
  }

  private void warnOfVariables(List<Turn> repeated, Workbench bench, RunContext context) {
    boolean ranCode =
        repeated.stream()
            .flatMap(turn -> turn.messages().stream())
            .anyMatch(
                message ->
                    message instanceof Message.Result done
                        && bench.interpreters().hasTool(done.call().name()));
    if (ranCode) {
      context.notice(
          "Variables in Python and Java are not rewound. To reset one, run the cell that sets it.");
      history.remember(
          run,
          "This task has run before, and variables in Python and Java were not rewound: they may already hold its changes. Check before you change them.");
    }
  }
}
