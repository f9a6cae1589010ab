package dev.iagent.session;

import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.TokenEstimate;
import dev.iagent.agent.Toolbox;
import dev.iagent.conversation.CompactingModel.Summariser;
import dev.iagent.conversation.ContextWindow;
import dev.iagent.conversation.OpenTurn;
import dev.iagent.model.replay.TaskIdentity;
import dev.iagent.util.Lists;
import dev.iagent.util.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What an agent would be sent with its next task, as things stand. */
public final class NextRequest {
  private static final String PLACEHOLDER = "(your next task)";
  private static final String COMPACT = "%context --compact";

  private final TaskRunner runner;
  private final AgentDefinition agent;
  private final Toolbox tools;
  private final OpenTurn past;
  private final Message.User task;
  private final ContextWindow window;

  public NextRequest(TaskRunner runner, AgentDefinition agent, Toolbox tools) {
    this.runner = runner;
    this.agent = agent;
    this.tools = tools;
    this.past = runner.cell().turnAtEnd(agent);
    this.task =
        runner.cell().history().withDirectCalls(agent.name(), new Message.User(PLACEHOLDER));
    ContextWindow before = past.window();
    this.window =
        new ContextWindow(Lists.plus(before.whole(), task), before.summaries(), before.turns());
  }

  /** Estimated tokens, by part. */
  public Map<Text, Long> parts() {
    long summary = window.summaryText().map(TokenEstimate::of).orElse(0L);
    long next = TokenEstimate.of(List.of(task));
    Request request = runner.prompts().request(agent, tools, window.messages());
    Map<Text, Long> parts = new LinkedHashMap<>();
    parts.put(Text.of("System prompt"), TokenEstimate.of(request.system()));
    parts.put(Text.of("Tools"), TokenEstimate.ofTools(request.tools()));
    parts.put(Text.of("Summary"), summary);
    parts.put(Text.of("History"), TokenEstimate.of(window.messages()) - summary - next);
    parts.put(Text.of("Direct calls"), task.attachments().isEmpty() ? 0 : next);
    return parts;
  }

  /** The request as the guard rails would leave it. */
  public Request request() {
    return runner.help().asSent(runner.prompts().request(agent, tools, window.messages()), agent);
  }

  private static void showNotice(Event event, RunContext cell) {
    if (event instanceof Event.Notice) {
      cell.emit(event);
    }
  }

  /** Summarises the whole conversation now. */
  public void compact(RunContext cell) {
    int covers = past.window().whole().size();
    List<Message> sent = window.sentBefore(covers);
    if (sent.stream().noneMatch(Message.Assistant.class::isInstance)) {
      cell.notice("There is nothing to summarise.");
      return;
    }
    TaskIdentity identity = runner.prompts().identity(Task.of(agent, COMPACT, 1), past);
    RunContext unseen = cell.apart(entry -> showNotice(entry.event(), cell));
    Model model =
        (request, events, cancellation) ->
            runner.models().ask(agent, identity, request, Text.NONE, unseen);
    Reply summary = new Summariser(model).summarise(sent, cell::emit, cell.cancellation());
    past.window().adopt(covers, summary.message().text());
    cell.emit(new Event.Summarised(covers, summary));
  }
}
