package dev.iagent.runtime;

import dev.iagent.core.Event;
import dev.iagent.core.IagentException;
import dev.iagent.core.Message;
import dev.iagent.core.Model;
import dev.iagent.core.Part;
import dev.iagent.core.Reviewer;
import dev.iagent.core.RunContext;
import dev.iagent.core.RunReport;
import dev.iagent.core.Stopwatch;
import dev.iagent.core.ToolCall;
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
import java.util.Optional;

/** One task, from the choice of its model to the report of what it did. */
final class TaskRun {
  private final Runs runs;
  private final Session session;
  private final Task task;
  private final Briefing briefing;
  private final Meter meter = new Meter();
  private final List<ToolCall> calls = new ArrayList<>();
  private ContextWindow window;

  TaskRun(Runs runs, Task task, Briefing briefing) {
    this.runs = runs;
    this.session = runs.session();
    this.task = task;
    this.briefing = briefing;
    this.window = session.windowOn(List.of());
  }

  String run(RunContext cell) {
    // All that can be refused comes first, before the conversation changes.
    String prompt = session.secrets().mask(session.variables().expand(task.prompt()));
    Cue cue = session.cue(task.agent(), briefing, opening().past(), prompt, runs.cellId());
    ModelSource source = ModelSource.choose(task.agent(), cue, session, this::compacting, cell);
    if (task.stepwise() && !source.canBeAnswered()) {
      throw new IagentException(
          "--step asks before each call, and with allow_stdin off nobody can answer.",
          "Run the cell in JupyterLab, or leave --step out.");
    }
    runs.rewind().make(cell);
    var message = new Message.User(prompt, attachments(cell));

    try (var turn = session.history().begin(opening(), message)) {
      window = session.windowOn(turn.messages());
      cell.emit(started(source));

      return reported(turn, source);
    }
  }

  private String reported(Transcript turn, ModelSource source) {
    RunContext context =
        source
            .context()
            .watchedBy(meter.andThen(session.ledger().listener()).andThen(this::follow));
    Workbench workbench = session.workbench();
    session.guards().hold(workbench.workspace());
    Optional<Runnable> footprint = workbench.footprints().map(prints -> prints.follow(runs.cell()));
    var stopwatch = new Stopwatch();
    boolean answered = false;
    try {
      Reviewer reviewer = Reviewers.of(task, command -> runs.shell(command, context), context);
      String answer = loop(source).run(window.over(turn), reviewer, context);
      session.ran(new RunReport(answer, calls, meter.totals(), stopwatch.elapsed(), null));
      answered = true;
      return answer;
    } catch (IagentException e) {
      session.ran(new RunReport("", calls, meter.totals(), stopwatch.elapsed(), e));
      throw e;
    } finally {
      session.history().log().takeFailure().ifPresent(e -> context.notice(e.getMessage()));
      workbench.reportChanges(runs.cell(), context);
      footprint.ifPresent(Runnable::run);
      context.emit(new Event.RunEnded(answered, meter.totals(), stopwatch.elapsed()));
    }
  }

  private AgentLoop loop(ModelSource source) {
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
    return new AgentLoop(model, tools, briefing.system().whole(), task.maxSteps());
  }

  private Model compacting(Model live) {
    int limit = session.settings().integer(Setting.CONTEXT_WINDOW).orElse(0);
    return new CompactingModel(live, () -> window, limit);
  }

  private void follow(Event event) {
    Diagnostics.log(event);
    if (event instanceof Event.Replied replied) {
      runs.rewind().keep();
      calls.addAll(replied.reply().message().calls());
    } else if (event instanceof Event.Summarised summarised) {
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
    if (task.schema() != null) {
      parts.add(new Part.Text(task.schema().instruction()));
    }
    return parts;
  }

  private Opening opening() {
    return runs.rewind().opening(task.agent(), task.fresh());
  }

  private Event started(ModelSource source) {
    String agent = task.agent().name();
    return new Event.RunStarted(
        agent.isEmpty() ? null : agent,
        source.model().name(),
        source.recording(),
        session.workbench().workspace().root(),
        session.history().log().path(),
        session.workbench().sandbox());
  }
}
