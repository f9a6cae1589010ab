package dev.iagent.runtime;

import dev.iagent.core.Event;
import dev.iagent.core.IagentException;
import dev.iagent.core.Message;
import dev.iagent.core.Model;
import dev.iagent.core.Part;
import dev.iagent.core.Request;
import dev.iagent.core.Reviewer;
import dev.iagent.core.RunContext;
import dev.iagent.core.Transcript;
import dev.iagent.data.Attachments;
import dev.iagent.learner.SteppedTool;
import dev.iagent.loop.AgentLoop;
import dev.iagent.loop.ArgumentCheck;
import dev.iagent.loop.CostLimit;
import dev.iagent.loop.Meter;
import dev.iagent.loop.Toolbox;
import dev.iagent.memory.CompactingModel;
import dev.iagent.memory.ContextWindow;
import dev.iagent.memory.Opening;
import dev.iagent.replay.Cue;
import dev.iagent.settings.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

/** One task, from the choice of its model to the report of what it did. */
final class TaskRun {
  private final Runs runs;
  private final Session session;
  private final Task task;
  private final Briefing briefing;
  private final String handover;
  private ContextWindow window;

  /** {@code handover} is what a team tells the agent besides the task; it may be empty. */
  TaskRun(Runs runs, Task task, Briefing briefing, String handover) {
    this.handover = handover;
    this.runs = runs;
    this.session = runs.session();
    this.task = task;
    this.briefing = briefing;
    this.window = session.windowOn(List.of());
  }

  String run(Bookkeeping books, RunContext cell) {
    // All that can be refused comes first, before the conversation changes.
    String prompt = session.secrets().mask(session.variables().expand(task.prompt()));
    Cue cue = runs.cue(task.agent(), briefing, opening().past(), prompt);
    ModelSource source = ModelSource.choose(task.agent(), cue, session, this::decorated, cell);
    if (task.stepwise() && !source.canBeAnswered()) {
      throw new IagentException(
          "--step asks before each call, and with allow_stdin off nobody can answer.",
          "Run the cell in JupyterLab, or leave --step out.");
    }
    runs.rewind().make(cell);
    var message = new Message.User(prompt, attachments(cell));

    try (var turn = session.history().begin(opening(), message)) {
      window = session.windowOn(turn.messages());
      Request first = briefing.request(turn.messages(), session);
      int leftOut = briefing.tools().specs().size() - first.tools().size();
      String model = source.model().name();
      cell.emit(runs.started(task.agent().name(), model, source.recording(), leftOut));

      AgentLoop loop = loop(source, first, books.meter());
      return books.around(source.context(), context -> work(turn, loop, context));
    }
  }

  private String work(Transcript turn, AgentLoop loop, RunContext context) {
    Reviewer reviewer = Reviewers.of(task, command -> runs.shell(command, context), context);
    return loop.run(window.over(turn), reviewer, context.watchedBy(this::follow));
  }

  private AgentLoop loop(ModelSource source, Request first, Meter meter) {
    Model chosen = source.model().model();
    Model model =
        session
            .settings()
            .text(Setting.MAX_COST)
            .<Model>map(dollars -> new CostLimit(chosen, meter, Double.parseDouble(dollars)))
            .orElse(chosen);
    Toolbox tools =
        task.stepwise()
            ? briefing.tools().decorated(tool -> new SteppedTool(tool, ArgumentCheck::check))
            : briefing.tools();
    return new AgentLoop(model, tools.telling(first.tools()), first.system(), task.maxSteps());
  }

  private Model decorated(Model live) {
    IntSupplier limit = Models.contextLimit(task.agent(), session);
    return new CompactingModel(Rails.around(live, task, session), () -> window, limit);
  }

  private void follow(Event event) {
    Diagnostics.log(event);
    if (event instanceof Event.Summarised summarised) {
      window.adopt(summarised.covers(), summarised.summary().message().text());
    }
  }

  private List<Part> attachments(RunContext cell) {
    List<Part> parts =
        new ArrayList<>(
            Attachments.find(
                task.prompt(),
                session.variables()::expand,
                session.workbench().workspace(),
                session.secrets(),
                cell::notice,
                cell.cancellation()));
    if (!handover.isEmpty()) {
      parts.add(new Part.Text(handover));
    }
    if (task.schema() != null) {
      parts.add(new Part.Text(task.schema().instruction()));
    }
    return parts;
  }

  private Opening opening() {
    return runs.rewind().opening(task.agent(), task.fresh());
  }
}
