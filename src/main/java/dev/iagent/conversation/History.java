package dev.iagent.conversation;

import dev.iagent.agent.Message;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Lazy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The conversations of a notebook's agents, as one list of turns, and the order of the cells that
 * made them. Any thread may call it.
 */
public final class History {
  /** Who gave a task, which decides what direct calls it is told of. */
  public enum Giver {
    USER,
    TEAM,
    AGENT
  }

  /**
   * Where a task starts.
   *
   * @param fresh whether it neither reads nor joins the conversation
   * @param everyAgent whether a rewind reaches other agents' conversations too
   */
  public record Start(String agent, CellRun run, Giver giver, boolean fresh, boolean everyAgent) {}

  /**
   * What a rewind did.
   *
   * @param turns those that it set aside, oldest first
   * @param repeated those, and the cell's last fresh turn
   * @param toPlace whether the cell had a place to go back to
   * @param leftCallsOut whether direct calls of later cells are no longer told
   */
  public record Rewound(
      List<Turn> turns,
      List<Turn> repeated,
      boolean toPlace,
      boolean leftCallsOut,
      Runnable restore) {}

  private final List<Turn> turns = new ArrayList<>();
  // Jupyter does not say where a cell is, so its place is the serial of its first run.
  private final Map<String, Long> places = new HashMap<>();
  private final Map<String, Turn> freshTurns = new HashMap<>();
  private final DirectCalls forOwnAgent = new DirectCalls();
  private final DirectCalls sinceLastTask = new DirectCalls();
  private final List<DirectCalls> queues = List.of(forOwnAgent, sinceLastTask);
  private final Summaries summaries = new Summaries(this::store);
  private final Set<String> cellsRun = new HashSet<>();
  private final Supplier<ConversationLog> log;
  private DirectCalls.@Nullable Call failedCell;
  private int lastNumber;
  private long lastSerial;
  private boolean resumed;

  /** The log is opened at first need, since a setting says where it goes. */
  public History(Supplier<ConversationLog> log) {
    this.log = new Lazy<>(log);
  }

  public synchronized CellRun newRun(@Nullable String cellId) {
    if (cellId != null) {
      cellsRun.add(cellId);
    }
    return new CellRun(cellId, ++lastSerial);
  }

  public synchronized long placeOf(CellRun run) {
    return places.getOrDefault(run.cellId(), run.serial());
  }

  /** Remembers a cell's place in the order of cells, even if it has no turn. */
  public synchronized void keepPlace(CellRun run) {
    if (run.cellId() != null) {
      places.putIfAbsent(run.cellId(), run.serial());
    }
  }

  /** Sets aside the cell's earlier turns, and all that came after them in their conversations. */
  public synchronized Rewound rewind(Start start) {
    List<Turn> rewound = rewoundBy(start);
    Map<String, Long> placesBefore = new HashMap<>(places);
    List<DirectCalls.Call> waiting = queueOf(start.agent()).all();
    Runnable restoreCalls = checkpointCalls();
    for (DirectCalls queue : queues) {
      rewound.stream()
          .filter(turn -> queueOf(turn.agent()).equals(queue))
          .findFirst()
          .ifPresent(first -> queue.reset(queue.forRerun(first.directCalls(), start.run())));
      queue.keepFailedCell(failedCell);
    }
    setAside(rewound, true);
    boolean toPlace =
        places.containsKey(start.run().cellId()) && !(start.fresh() && rewound.isEmpty());
    if (toPlace) {
      // A cell may have been put in above the later ones, so they take new places when they run.
      long place = placeOf(start.run());
      Set<String> withTurns =
          current().map(turn -> String.valueOf(turn.run().cellId())).collect(Collectors.toSet());
      // A cell that has only ever failed keeps its place, if it is above all of those.
      long first =
          turns.stream()
              .filter(
                  turn ->
                      !withTurns.contains(turn.run().cellId())
                          && places.containsKey(turn.run().cellId()))
              .mapToLong(turn -> placeOf(turn.run()))
              .filter(later -> later > place)
              .min()
              .orElse(Long.MAX_VALUE);
      places
          .entrySet()
          .removeIf(cell -> cell.getValue() >= first && !withTurns.contains(cell.getKey()));
    } else if (!start.fresh()) {
      keepPlace(start.run());
    }
    boolean leftCallsOut = !queueOf(start.agent()).all().containsAll(waiting);
    List<Turn> repeated =
        Stream.concat(
                rewound.stream(),
                Stream.ofNullable(freshTurns.remove(start.run().cellId()))
                    .filter(turn -> start.run().repeats(turn.run())))
            .toList();
    return new Rewound(
        rewound,
        repeated,
        toPlace,
        leftCallsOut,
        () -> restore(rewound, placesBefore, restoreCalls));
  }

  /**
   * Makes saved turns the conversation, and sets aside those that it had.
   *
   * @param sameCells whether they are this notebook's, so that running their cells rewinds to them
   * @return how many were set aside
   */
  public synchronized int replaceWith(List<Turn> saved, boolean sameCells, CellRun by) {
    List<Turn> replaced = current().toList();
    forget(turns.stream().filter(Turn::isSetAside).toList());
    setAside(replaced, true);
    List<Turn> added = new ArrayList<>();
    for (Turn old : saved) {
      String cell = sameCells && CellRun.isLasting(old.run().cellId()) ? old.run().cellId() : null;
      var run = new CellRun(cell, added.size() - saved.size());
      var turn = new Turn(++lastNumber, old.agent(), run, List.of());
      old.messages().forEach(turn::add);
      old.summaries().forEach(turn::addSummary);
      old.summaries().forEach(summaries::restore);
      added.add(turn);
      keepPlace(run);
    }
    turns.addAll(added);
    log().startAnew(by, added);
    return replaced.size();
  }

  /** As {@link #replaceWith}, for the turns that this notebook had before a restart. */
  public synchronized int resume(List<Turn> saved, boolean sameCells, CellRun by) {
    int setAside = replaceWith(saved, sameCells, by);
    resumed = true;
    return setAside;
  }

  /**
   * Makes a fork's conversation an agent's own. The fork's turn takes the place of the one that a
   * cell had left, which is set aside with all that came after it.
   *
   * @return how many turns were set aside
   */
  public synchronized int adopt(String agent, Past past, CellRun cell) {
    List<Turn> own = current().filter(turn -> turn.agent().equals(agent)).toList();
    List<Message> messages = new ArrayList<>();
    int kept = 0;
    for (; kept < own.size(); kept++) {
      List<Message> next = own.get(kept).messages();
      int end = messages.size() + next.size();
      if (end >= past.messages().size()
          || !next.equals(past.messages().subList(messages.size(), end))
          || !(past.messages().get(end) instanceof Message.User task && !task.isAside())) {
        break;
      }
      messages.addAll(next);
    }
    int shared = messages.size();
    setAside(own.subList(kept, own.size()), true);
    addTurn(
        new Turn(
            ++lastNumber, agent, cell, kept < own.size() ? own.get(kept).directCalls() : List.of()),
        past.messages().subList(shared, past.messages().size()));
    past.summaries().stream().filter(summary -> summary.length() > shared).forEach(summaries::add);
    return own.size() - kept;
  }

  /** The turns in the conversations of all agents but one. */
  public synchronized List<Turn> turnsOfOthers(String agent) {
    return current().filter(turn -> !turn.agent().equals(agent)).toList();
  }

  /**
   * Makes the other agents' conversations those of a fork. Its new turns belong to {@code cell}.
   */
  public synchronized void adoptOthers(String agent, List<Turn> inFork, CellRun cell) {
    setAside(turnsOfOthers(agent).stream().filter(turn -> !inFork.contains(turn)).toList(), true);
    for (Turn made : inFork) {
      if (!turns.contains(made)) {
        addTurn(new Turn(++lastNumber, made.agent(), cell, List.of()), made.messages());
      } else if (made.isSetAside()) {
        setAside(List.of(made), false);
      }
    }
  }

  /** Sets aside every agent's turns since a run of a cell, and counts them. */
  public synchronized int setAsideAfter(CellRun cell) {
    List<Turn> later = current().filter(turn -> turn.run().serial() > cell.serial()).toList();
    setAside(later, true);
    return later.size();
  }

  /** Whether the conversation still starts with the turns of {@link #resume}. */
  public synchronized boolean isResumed() {
    return resumed;
  }

  /** Keeps a direct call for the next task to take along. */
  public synchronized void remember(CellRun run, ToolCall call, ToolResult result) {
    queues.forEach(queue -> queue.add(DirectCalls.Call.of(run, call, result)));
  }

  /** Of Python and Java cells, a task is told only of the last, and only if it failed. */
  public synchronized void rememberFailedCell(CellRun run, String code, String error) {
    var failed = DirectCalls.Call.ofFailedCell(run, code, error);
    failedCell = failed;
    queues.forEach(queue -> queue.add(failed));
  }

  public synchronized void forgetFailedCell() {
    failedCell = null;
    queues.forEach(queue -> queue.keepFailedCell(null));
  }

  /** Keeps any other news for the next task. */
  public synchronized void remember(CellRun run, String news) {
    queues.forEach(queue -> queue.add(new DirectCalls.Call(run, "[" + news + "]", false)));
  }

  /** A task as the agent would now be sent it. */
  public synchronized Message.User withDirectCalls(String agent, Message.User task) {
    return DirectCalls.attach(queueOf(agent).all(), task);
  }

  /** Drops the turns of deleted cells, and returns how many were in a conversation. */
  public synchronized long dropCells(Collection<String> cellIds) {
    queues.forEach(queue -> queue.forgetCells(cellIds));
    cellIds.forEach(places::remove);
    List<Turn> dropped = turns.stream().filter(turn -> turn.run().isOfAny(cellIds)).toList();
    drop(dropped);
    return dropped.stream().filter(turn -> !turn.isSetAside()).count();
  }

  /** Drops the place and the turns of a cell that no longer has a task, and counts those. */
  public synchronized long dropEarlierRuns(CellRun run) {
    if (places.remove(run.cellId()) == null) {
      return 0;
    }
    List<Turn> outdated = current().filter(turn -> run.repeats(turn.run())).toList();
    drop(outdated);
    return outdated.size();
  }

  /** Forgets every conversation. */
  public synchronized void reset() {
    forget(List.copyOf(turns));
  }

  /** All turns, oldest first, with those set aside. */
  public synchronized List<Turn> turns() {
    return List.copyOf(turns);
  }

  public Summaries summaries() {
    return summaries;
  }

  public ConversationLog log() {
    return log.get();
  }

  /** The messages that a task follows, whether or not its rewind has been made yet. */
  public synchronized List<Message> past(Start start) {
    Set<Turn> rewound = Set.copyOf(rewoundBy(start));
    return current()
        .filter(
            turn -> !start.fresh() && turn.agent().equals(start.agent()) && !rewound.contains(turn))
        // In a team, another task of this agent's may be in the middle of a call.
        .filter(turn -> !turn.run().equals(start.run()) || turn.missingResults().isEmpty())
        .flatMap(turn -> turn.messages().stream())
        .toList();
  }

  /** The ids of the cells that this kernel has run. */
  synchronized Set<String> cellsRun() {
    return Set.copyOf(cellsRun);
  }

  synchronized Turn begin(Start start) {
    var turn = new Turn(++lastNumber, start.agent(), start.run(), callsFor(start));
    log().turn(turn, start.fresh());
    if (start.fresh()) {
      freshTurns.put(start.run().cellId(), turn);
    } else {
      turns.add(turn);
      if (start.giver() == Giver.USER) {
        sinceLastTask.reset(List.of());
        queueOf(start.agent()).reset(List.of());
      }
    }
    return turn;
  }

  /** Returns what puts the waiting direct calls back as they are now. */
  synchronized Runnable checkpointCalls() {
    List<DirectCalls.Call> own = forOwnAgent.all();
    List<DirectCalls.Call> others = sinceLastTask.all();
    return () -> {
      synchronized (this) {
        forOwnAgent.reset(own);
        sinceLastTask.reset(others);
      }
    };
  }

  synchronized void drop(List<Turn> dropped) {
    turns.removeAll(Set.copyOf(dropped));
    if (!dropped.isEmpty()) {
      log().drop(dropped);
    }
  }

  private void addTurn(Turn turn, List<Message> messages) {
    turns.add(turn);
    keepPlace(turn.run());
    log().turn(turn, false);
    for (Message message : messages) {
      turn.add(message);
      log().message(turn, message);
    }
  }

  /** Drops these turns, with the waiting calls, the summaries and the order of cells. */
  private void forget(List<Turn> dropped) {
    queues.forEach(queue -> queue.reset(List.of()));
    summaries.clear();
    places.clear();
    resumed = false;
    drop(dropped);
  }

  private synchronized void store(Summaries.Summary summary) {
    for (Turn turn : turns) {
      if (turn.placeOf(summary.last()) > 0) {
        turn.addSummary(summary);
        log().summary(turn, summary);
      }
    }
  }

  private List<DirectCalls.Call> callsFor(Start start) {
    if (start.fresh() || start.giver() == Giver.AGENT) {
      return List.of();
    }
    if (start.giver() == Giver.USER) {
      return queueOf(start.agent()).all();
    }
    boolean told =
        current()
            .anyMatch(turn -> turn.run().equals(start.run()) && turn.agent().equals(start.agent()));
    return told ? List.of() : sinceLastTask.madeIn(start.run());
  }

  private DirectCalls queueOf(String agent) {
    return agent.equals(Turn.MAIN_AGENT) ? forOwnAgent : sinceLastTask;
  }

  private List<Turn> rewoundBy(Start start) {
    CellRun run = start.run();
    if (!places.containsKey(run.cellId())) {
      return List.of();
    }
    Set<String> agents = new HashSet<>(start.fresh() ? Set.of() : Set.of(start.agent()));
    current().filter(turn -> run.repeats(turn.run())).forEach(turn -> agents.add(turn.agent()));
    return current()
        .filter(turn -> !turn.run().equals(run) && placeOf(turn.run()) >= placeOf(run))
        .filter(turn -> start.everyAgent() ? !agents.isEmpty() : agents.contains(turn.agent()))
        .toList();
  }

  private synchronized void restore(
      List<Turn> rewound, Map<String, Long> before, Runnable restoreCalls) {
    // After a %reset further down the cell, there is nothing to go back to.
    if (!rewound.isEmpty() && turns.containsAll(rewound)) {
      setAside(rewound, false);
      places.putAll(before);
      restoreCalls.run();
    }
  }

  private Stream<Turn> current() {
    return turns.stream().filter(turn -> !turn.isSetAside());
  }

  private void setAside(List<Turn> changed, boolean aside) {
    for (Turn turn : changed) {
      turn.setAside(aside);
      log().place(turn);
    }
  }
}
