package dev.iagent.memory;

import dev.iagent.core.Message;
import dev.iagent.core.ToolCall;
import dev.iagent.core.ToolResult;
import dev.iagent.core.Transcript;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The conversations of a notebook's agents, as one list of turns. It follows the notebook: running
 * a cell again rewinds to just before its turn, and deleting a cell drops its turn.
 */
public final class History {
  private final List<Turn> turns = new ArrayList<>();
  private final DirectCalls directCalls = new DirectCalls();
  private final Summaries summaries = new Summaries();
  private final ConversationLog log;
  private int lastNumber;

  public History(ConversationLog log) {
    this.log = log;
  }

  /** A turn in progress. */
  public final class OpenTurn implements Transcript, AutoCloseable {
    private final Turn turn;
    private final List<Message> messages;

    private final Opening opening;

    private OpenTurn(Turn turn, Opening opening) {
      this.turn = turn;
      this.opening = opening;
      this.messages = new ArrayList<>(opening.past());
    }

    @Override
    public List<Message> messages() {
      return messages;
    }

    @Override
    public void add(Message message) {
      messages.add(message);
      turn.add(message);
      log.message(turn, message);
    }

    @Override
    public void close() {
      turn.missingResults().forEach(this::add);
      if (!turn.hasReply()) {
        withdraw(turn, opening);
      }
    }
  }

  /**
   * Works out where a task would start.
   *
   * @param fresh whether it neither reads nor joins the conversation
   * @param everyAgent whether a rewind reaches other agents' conversations too
   */
  public synchronized Opening opening(
      String agent, CellRun run, boolean fresh, boolean everyAgent) {
    return new Opening(agent, run, fresh, turns, rewoundBy(run, everyAgent), directCalls);
  }

  /** Sets aside the turns that come after the opening. */
  public synchronized void rewind(Opening opening) {
    setAside(opening.rewound(), true);
    directCalls.reset(opening.directCalls);
  }

  /** Takes a rewind back. */
  public synchronized void restore(Opening opening) {
    // After a %reset further down the cell, there is nothing to go back to.
    if (!opening.rewound().isEmpty() && turns.containsAll(opening.rewound())) {
      setAside(opening.rewound(), false);
      directCalls.reset(opening.waitingCalls);
    }
  }

  /** Starts a turn, after any rewind, with the task and the direct calls made before it. */
  public synchronized OpenTurn begin(Opening opening, Message.User task) {
    var turn = new Turn(++lastNumber, opening.agent, opening.run, opening.takenCalls());
    log.turn(turn, opening.fresh);
    if (!opening.fresh) {
      turns.add(turn);
      directCalls.reset(List.of());
    }
    var open = new OpenTurn(turn, opening);
    open.add(opening.withDirectCalls(task));
    return open;
  }

  /**
   * Makes saved turns the conversation.
   *
   * @param sameCells whether they are this notebook's, so that running their cells rewinds to them
   */
  public synchronized void replaceWith(List<Turn> saved, boolean sameCells) {
    reset();
    for (Turn old : saved) {
      CellRun run = sameCells ? old.run() : new CellRun(null, -1);
      var turn = new Turn(++lastNumber, old.agent(), run, List.of());
      old.messages().forEach(turn::add);
      turns.add(turn);
      log.whole(turn);
    }
  }

  public Summaries summaries() {
    return summaries;
  }

  /** Keeps a direct call for the next task to take along. */
  public synchronized void remember(CellRun run, ToolCall call, ToolResult result) {
    directCalls.add(DirectCall.of(run, call, result));
  }

  /** Keeps any other news for the next task. Running its cell again adds to it. */
  public synchronized void remember(CellRun run, String news) {
    directCalls.add(new DirectCall(new CellRun(null, run.serial()), news));
  }

  /** Drops the turns of deleted cells, and returns how many were in a conversation. */
  public synchronized long dropCells(Collection<String> cellIds) {
    directCalls.forgetCells(cellIds);
    List<Turn> dropped = turns.stream().filter(turn -> turn.run().isOfAny(cellIds)).toList();
    drop(dropped);
    return dropped.stream().filter(turn -> !turn.isSetAside()).count();
  }

  /** Drops the turns that a cell's earlier runs left in a conversation, and counts them. */
  public synchronized long dropEarlierRuns(CellRun run) {
    List<Turn> outdated =
        turns.stream().filter(turn -> !turn.isSetAside() && run.repeats(turn.run())).toList();
    drop(outdated);
    return outdated.size();
  }

  /** Forgets every conversation. */
  public synchronized void reset() {
    directCalls.reset(List.of());
    summaries.clear();
    drop(List.copyOf(turns));
  }

  /** All turns, oldest first, with those set aside. */
  public synchronized List<Turn> turns() {
    return List.copyOf(turns);
  }

  public ConversationLog log() {
    return log;
  }

  // A task that the model never replied to would otherwise be done along with the next one.
  private synchronized void withdraw(Turn turn, Opening opening) {
    drop(List.of(turn));
    directCalls.reset(opening.waitingCalls);
  }

  private void setAside(List<Turn> changed, boolean aside) {
    for (Turn turn : changed) {
      turn.setAside(aside);
      log.place(turn);
    }
  }

  private void drop(List<Turn> dropped) {
    turns.removeAll(Set.copyOf(dropped));
    log.drop(dropped);
  }

  /** The cell's earlier turns, and all that came after them in their conversations. */
  private List<Turn> rewoundBy(CellRun run, boolean everyAgent) {
    Set<String> agents = new HashSet<>();
    List<Turn> rewound = new ArrayList<>();
    for (Turn turn : turns) {
      boolean follows = everyAgent ? !rewound.isEmpty() : agents.contains(turn.agent());
      if (!turn.isSetAside() && (run.repeats(turn.run()) || follows)) {
        agents.add(turn.agent());
        rewound.add(turn);
      }
    }
    return rewound;
  }
}
