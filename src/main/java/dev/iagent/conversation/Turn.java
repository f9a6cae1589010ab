package dev.iagent.conversation;

import dev.iagent.agent.Message;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Text;
import dev.iagent.workspace.FullPaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** One task and all that followed from it: replies, calls and results. */
public final class Turn {
  /** The agent's name in the turns of the notebook's own agent. */
  public static final String MAIN_AGENT = "";

  private static final ToolResult NEVER_FINISHED =
      ToolResult.failed(
          Text.of("cancelled"), "The call was cancelled: the run ended before it did.");

  private final int number;
  private final String agent;
  private final CellRun run;
  private final List<DirectCalls.Call> directCalls;
  private final List<Message> messages = Collections.synchronizedList(new ArrayList<>());
  private final List<Summaries.Summary> summaries = new CopyOnWriteArrayList<>();
  private volatile boolean setAside;

  Turn(int number, String agent, CellRun run, List<DirectCalls.Call> directCalls) {
    this.number = number;
    this.agent = agent;
    this.run = run;
    this.directCalls = directCalls;
  }

  public int number() {
    return number;
  }

  public String agent() {
    return agent;
  }

  public List<Message> messages() {
    return List.copyOf(messages);
  }

  /** Whether a rewind has taken this turn out of what the model is sent. */
  public boolean isSetAside() {
    return setAside;
  }

  public CellRun run() {
    return run;
  }

  /** A copy whose paths lead into another folder. It has no summaries. */
  public Turn moved(Path from, Path to) {
    var copy = new Turn(number, agent, run, directCalls);
    messages().forEach(message -> copy.add(Past.moved(message, new FullPaths(from, to)::moveIn)));
    return copy;
  }

  List<DirectCalls.Call> directCalls() {
    return directCalls;
  }

  void add(Message message) {
    messages.add(message);
  }

  /** The summaries that were made during this turn. */
  List<Summaries.Summary> summaries() {
    return List.copyOf(summaries);
  }

  void addSummary(Summaries.Summary summary) {
    summaries.add(summary);
  }

  /** Where this very message is, from 1; 0 if it is not in this turn. */
  @SuppressWarnings("ReferenceEquality") // The same words can be said twice.
  int placeOf(Message message) {
    List<Message> all = messages();
    return IntStream.range(0, all.size()).filter(i -> all.get(i) == message).findAny().orElse(-1)
        + 1;
  }

  void setAside(boolean aside) {
    setAside = aside;
  }

  boolean hasReply() {
    return messages().stream().anyMatch(Message.Assistant.class::isInstance);
  }

  /** Results for the calls that have none, without which providers refuse every later request. */
  List<Message.Result> missingResults() {
    List<ToolCall> open = new ArrayList<>();
    for (Message message : messages()) {
      if (message instanceof Message.Assistant reply) {
        open.addAll(reply.calls());
      } else if (message instanceof Message.Result result) {
        open.remove(result.call());
      }
    }
    return open.stream().map(call -> new Message.Result(call, NEVER_FINISHED)).toList();
  }
}
