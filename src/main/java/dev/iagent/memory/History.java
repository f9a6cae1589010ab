package dev.iagent.memory;

import dev.iagent.core.Message;
import dev.iagent.core.Part;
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
  private final ConversationLog log;
  private int lastNumber;

  public History(ConversationLog log) {
    this.log = log;
  }

  /**
   * Where a task would start. Making one changes nothing, so a task that is refused leaves the
   * conversation as it was.
   */
  public static final class Opening {
    private final String agent;
    private final CellRun run;
    private final boolean fresh;
    private final List<Turn> rewound;
    private final List<Message> past;
    private final List<DirectCall> directCalls;

    private final List<DirectCall> waitingCalls;

    private Opening(History history, String agent, CellRun run, boolean fresh) {
      this.waitingCalls = history.directCalls.all();
      this.agent = agent;
      this.run = run;
      this.fresh = fresh;
      this.rewound = history.rewoundBy(run);
      this.past = fresh ? List.of() : history.messagesWithout(rewound, agent);
      this.directCalls =
          rewound.isEmpty()
              ? waitingCalls
              : history.directCalls.forRerun(rewound.get(0).directCalls(), run);
    }

    /** The messages that the task follows. */
    public List<Message> past() {
      return past;
    }

    /** How many turns of other cells the task sets aside. */
    public long laterTurns() {
      return rewound.stream().filter(turn -> !run.repeats(turn.run())).count();
    }

    /** Whether there are direct calls that a rewind has put in the task's future. */
    public boolean leavesCallsOut() {
      return !directCalls.containsAll(waitingCalls);
    }

    public boolean rewinds() {
      return !rewound.isEmpty();
    }
  }

  /** A turn in progress. */
  public final class OpenTurn implements Transcript, AutoCloseable {
    private final Turn turn;
    private final List<Message> messages;

    private final Opening opening;

    private OpenTurn(Turn turn, Opening opening) {
      this.turn = turn;
      this.opening = opening;
      this.messages = new ArrayList<>(opening.past);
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
   */
  public synchronized Opening opening(String agent, CellRun run, boolean fresh) {
    return new Opening(this, agent, run, fresh);
  }

  /** Rewinds if need be, and starts a turn with the task and the direct calls made before it. */
  public synchronized OpenTurn begin(Opening opening, Message.User task) {
    setAside(opening.rewound, true);
    List<DirectCall> taken = opening.fresh ? List.of() : opening.directCalls;
    directCalls.reset(opening.fresh ? opening.directCalls : List.of());

    var turn = new Turn(++lastNumber, opening.agent, opening.run, taken);
    log.turn(turn, opening.fresh);
    if (!opening.fresh) {
      turns.add(turn);
    }
    List<Part> attachments = new ArrayList<>();
    taken.forEach(call -> attachments.add(new Part.Text(call.report())));
    attachments.addAll(task.attachments());
    var open = new OpenTurn(turn, opening);
    open.add(new Message.User(task.prompt(), attachments));
    return open;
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
    setAside(opening.rewound, false);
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
  private List<Turn> rewoundBy(CellRun run) {
    Set<String> agents = new HashSet<>();
    List<Turn> rewound = new ArrayList<>();
    for (Turn turn : turns) {
      if (!turn.isSetAside() && (run.repeats(turn.run()) || agents.contains(turn.agent()))) {
        agents.add(turn.agent());
        rewound.add(turn);
      }
    }
    return rewound;
  }

  private List<Message> messagesWithout(List<Turn> rewound, String agent) {
    return turns.stream()
        .filter(turn -> turn.agent().equals(agent) && !turn.isSetAside())
        .filter(turn -> !rewound.contains(turn))
        .flatMap(turn -> turn.messages().stream())
        .toList();
  }
}
