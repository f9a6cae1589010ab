package dev.iagent.runtime;

import dev.iagent.core.Event;
import dev.iagent.core.Message;
import dev.iagent.core.Reply;
import dev.iagent.core.Request;
import dev.iagent.core.RunContext;
import dev.iagent.core.Stopwatch;
import dev.iagent.memory.CellRun;
import dev.iagent.memory.ContextWindow;
import dev.iagent.memory.Opening;
import dev.iagent.memory.Summariser;
import dev.iagent.memory.TokenEstimate;
import dev.iagent.replay.Cue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What an agent would be sent with its next task, as things stand. */
public final class NextRequest {
  private static final String PLACEHOLDER = "(your next task)";
  private static final String COMPACT_CUE = "%context --compact";

  private final Runs runs;
  private final Session session;
  private final AgentDefinition agent;
  private final Briefing briefing;
  private final List<Message> past;
  private final Message.User task;
  private final ContextWindow window;

  public NextRequest(Runs runs, AgentDefinition agent, RunContext context) {
    this(runs, runs.briefing(agent, context));
  }

  NextRequest(Runs runs, Briefing briefing) {
    this.runs = runs;
    this.session = runs.session();
    this.agent = briefing.agent();
    this.briefing = briefing;
    Opening opening = session.history().opening(agent.name(), new CellRun(null, -1), false, false);
    this.past = opening.past();
    this.task = opening.withDirectCalls(new Message.User(PLACEHOLDER));
    this.window = session.windowOn(Stream.concat(past.stream(), Stream.of(task)).toList());
  }

  /** Estimated tokens, by part. */
  public Map<String, Long> parts() {
    long summary = window.summaryText().map(TokenEstimate::of).orElse(0L);
    long next = TokenEstimate.of(List.of(task));
    Request request = briefing.request(window.messages(), session);
    Map<String, Long> parts = new LinkedHashMap<>();
    parts.put("System prompt", TokenEstimate.of(request.system()));
    parts.put("Tools", TokenEstimate.ofTools(request.tools()));
    parts.put("Summary", summary);
    parts.put("History", TokenEstimate.of(window.messages()) - summary - next);
    parts.put("Direct calls", task.attachments().isEmpty() ? 0 : next);
    return parts;
  }

  public Request request() {
    return Rails.asSent(briefing.request(window.messages(), session), agent, session);
  }

  /** Summarises the whole conversation now. It is recorded and replayed as a task of its own. */
  public void compact(RunContext cell) {
    List<Message> sent = window.sentBefore(past.size());
    if (sent.stream().noneMatch(Message.Assistant.class::isInstance)) {
      cell.notice("There is nothing to summarise.");
      return;
    }
    Cue cue = runs.cue(agent, briefing, past, COMPACT_CUE);
    var source = ModelSource.choose(agent, cue, session, UnaryOperator.identity(), cell);
    RunContext context = source.context().watchedBy(session.ledger().listener());
    var stopwatch = new Stopwatch();
    Reply summary =
        new Summariser(source.model().model()).summarise(sent, cell.events(), cell.cancellation());
    context.emit(new Event.Replied(summary, stopwatch.elapsed()));
    session.windowOn(past).adopt(past.size(), summary.message().text());
    cell.emit(new Event.Summarised(past.size(), summary));
  }
}
