package dev.iagent.session;

import dev.iagent.agent.AgentLoop;
import dev.iagent.agent.Event;
import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.Team;
import dev.iagent.agent.Tool;
import dev.iagent.agent.Toolbox;
import dev.iagent.conversation.History;
import dev.iagent.conversation.OpenTurn;
import dev.iagent.model.api.BareRequest;
import dev.iagent.model.replay.TaskIdentity;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes a task from a cell to the loop. Tasks of one cell may run on several threads at once. */
public record TaskRunner(
    CellTransaction cell,
    ToolRegistry registry,
    ModelChain models,
    TaskHelp help,
    Prompts prompts,
    NamedAgents agents,
    Workbenches workbenches,
    Runs runs) {
  private static final Text OF_FAILED_CELL =
      Text.of("Your last cell failed, so its code and its error go with this task.");

  public RunReport run(Task task, RunContext caller) {
    return inSpan(task, caller, run -> work(task, run));
  }

  private String work(Task typed, RunContext run) {
    try (OpenTurn turn = cell.turnFor(typed)) {
      Toolbox tools = toolsFor(typed, run);
      ModelChain.Line line = lineFor(typed, turn, run);
      Task task = line.asChosen(typed);
      cell.rewind(task, run);
      boolean isReplayed = line.recorded.recordedModel().isPresent();
      turn.begin(prompts.message(task, tools, turn.messages(), isReplayed, line.context));
      return takeSteps(new Start(task, 1, 0, null, runs), turn, tools, line, run);
    }
  }

  /**
   * Goes on with a task in a branch's empty conversation.
   *
   * @param list the runs in which it gets a number
   */
  public RunReport resume(Runs.Run of, Fork fork, Runs list, RunContext caller) {
    var origin = new TaskSteps.Origin(of.steps().orElseThrow(), fork);
    return inSpan(fork.task(), caller, run -> work(of.number, origin, list, run))
        .after(fork.earlier());
  }

  private String work(int forkOf, TaskSteps.Origin origin, Runs list, RunContext run) {
    Fork fork = origin.fork();
    run.emit(new Event.Forked(forkOf, fork.step(), fork.changes()));
    try (OpenTurn turn = cell.turnFor(fork.task())) {
      Toolbox tools = toolsFor(fork.task(), run);
      Path here = workbenches.workspace().root();
      turn.resume(
          fork.past().moved(fork.root(), here),
          fork.others().stream().map(other -> other.moved(fork.root(), here)).toList());
      ModelChain.Line line = lineFor(fork.asRecorded(), turn, run);
      Task task =
          line.asChosen(fork.task()).withPrompt(fork.task().prompt()).moved(fork.root(), here);
      return takeSteps(new Start(task, fork.step(), forkOf, origin, list), turn, tools, line, run);
    }
  }

  private record Start(
      Task task, int step, int forkOf, TaskSteps.@Nullable Origin origin, Runs list) {}

  private String takeSteps(
      Start from, OpenTurn turn, Toolbox tools, ModelChain.Line line, RunContext run) {
    Task task = from.task();
    Model model =
        line.model(
            live -> help.around(live, task, turn.window()),
            made -> turn.window().adopt(made.covers(), made.summary().message().text()));
    Request first = prompts.request(task.agent(), tools, turn.messages());
    start(
        task.agent().name(), line.source(first), tools.specs().size() - first.tools().size(), run);
    if (turn.tellsOfFailedCell()) {
      run.emit(new Event.Remark(OF_FAILED_CELL));
    }
    var loop =
        new AgentLoop(
            model, tools.telling(first.tools()), first.system(), from.step(), task.maxSteps());
    if (run.span().isNested()) {
      return loop.run(turn, Reviewers.of(task, registry, run), line.context);
    }
    Runs.Run listed = from.list().add(run.span(), task.prompt(), from.forkOf());
    var marking = new TaskSteps.Marking(turn, workbenches.current(), from.step());
    try {
      return loop.run(marking, Reviewers.of(task, registry, run), line.context);
    } catch (IagentException e) {
      listed.failed(e);
      throw e;
    } finally {
      listed.ended(marking.end(task, cell.run(), run.span(), from.origin()));
    }
  }

  /** Has a team work on a task, whose own agent is only consulted, as a router. */
  public RunReport run(Team team, Task task, RunContext caller) {
    return inSpan(task, caller, run -> work(team, task, run));
  }

  private String work(Team team, Task task, RunContext run) {
    team.names().forEach(name -> cell.rewind(task.withAgent(agents.named(name)), run));
    var members = new Event.Source(String.join(", ", team.names()), "", null);
    start(team.mode().word() + " team", members, 0, run);
    runs.add(run.span(), task.prompt(), 0);
    String answer = team.work(members(task, run));
    run.emit(new Event.TeamAnswered(answer));
    return answer;
  }

  public Reply ask(
      BareRequest asked,
      @Nullable String modelName,
      String askedFor,
      Text title,
      RunContext caller) {
    AgentDefinition agent =
        (modelName == null ? AgentDefinition.MAIN : AgentDefinition.MAIN.withModel(modelName))
            .within(asked.limits());
    TaskIdentity identity = cell.numbered(prompts.identity(asked, modelName, askedFor));
    listCode(caller);
    return models.ask(agent, identity, asked.request(), title, prepare(caller));
  }

  /**
   * Adds a cell's code to %runs when it first asks a model, unless a task has started that code.
   */
  void listCode(RunContext caller) {
    if (caller.span().runs().isEmpty()) {
      caller.span().path().stream()
          .filter(span -> span.isFor(Event.Purpose.CODE))
          .findFirst()
          .ifPresent(code -> runs.add(code, "", 0));
    }
  }

  /** Does a task's work in a span of its own. A failure is reported, and not thrown. */
  private RunReport inSpan(Task task, RunContext caller, Function<RunContext, String> work) {
    RunContext run =
        prepare(caller)
            .begin(
                new Event.RunStarted(Event.Purpose.TASK, Text.verbatim(task.handover().title())));
    Event.Ended end = new Event.Failed(Text.NONE);
    IagentException failure = null;
    try {
      try {
        end = new Event.RunEnded(work.apply(run));
      } finally {
        finish(run, caller);
        models.close(run, end instanceof Event.RunEnded);
      }
    } catch (IagentException e) {
      failure = e;
      end = new Event.Failed(e.problem());
    } finally {
      run.emit(end);
    }
    return RunReport.of(run.span(), task.prompt(), task.maxSteps(), failure);
  }

  /** Gives a run its own budget, and keeps the recording out of the list of changed files. */
  private RunContext prepare(RunContext caller) {
    models
        .recordings()
        .recorder()
        .ifPresent(to -> workbenches.current().tracker().ignore(to.path()));
    return caller.withOwnBudget();
  }

  // Runs inside another may overlap, so only the outermost looks for changed files.
  private void start(String agent, Event.Source source, int toolsLeftOut, RunContext run) {
    Workbench bench = workbenches.current();
    var place =
        new Event.Place(
            bench.workspace().root(),
            bench.isTemporary(),
            cell.history().log().path(),
            bench.commands().describeSandbox(),
            toolsLeftOut);
    run.emit(new Event.Header(agent, source, place));
    if (!run.span().isNested()) {
      cell.enterTask();
    }
  }

  private void finish(RunContext run, RunContext caller) {
    if (run.span().isNested()) {
      return;
    }
    if (run.span().header().isPresent()) {
      // The tasks of a cell's code may overlap, so the files that they change are the code's.
      cell.leaveTask(caller.span().isFor(Event.Purpose.CODE) ? caller : run);
    } else {
      cell.reportChanges(caller);
    }
    cell.history().log().flush().ifPresent(run::notice);
  }

  private ModelChain.Line lineFor(Task task, OpenTurn turn, RunContext run) {
    ModelChain.Line line =
        models.open(task.agent(), cell.numbered(prompts.identity(task, turn)), run);
    if (task.stepwise() && !line.recorded.canAsk()) {
      throw new IagentException(
          "--step asks before each call, and with allow_stdin off nobody can answer.",
          "Run the cell in JupyterLab, or leave --step out.");
    }
    return line;
  }

  /** The tools that an agent would be offered. Whatever they need is started. */
  public Toolbox toolsOf(AgentDefinition agent, RunContext context) {
    return toolsFor(Task.of(agent, "", 1), context);
  }

  private Toolbox toolsFor(Task task, RunContext context) {
    // A recording's replies cannot heed new instructions, so its reader is not asked about them.
    if (models.recordings().replay().isEmpty()) {
      registry.trust().settleRepository();
    }
    return registry.offeredFor(task, helper -> asTool(helper, task), context);
  }

  private Tool asTool(AgentDefinition helper, Task calling) {
    return helper
        .asMember()
        .asTool(
            (prompt, context) -> run(calling.delegatedTo(helper, prompt), context).answerOrThrow());
  }

  private Team.Runner members(Task task, RunContext context) {
    return new Team.Runner() {
      @Override
      public String run(String member, String title, String handover, List<String> helpers) {
        var share = new Task.Handover(History.Giver.TEAM, title, handover, helpers, List.of());
        return TaskRunner.this
            .run(task.withAgent(agents.named(member)).with(share), context)
            .answerOrThrow();
      }

      @Override
      public void beginTogether(int members) {
        context.emit(new Event.Together(members));
      }

      @Override
      public String consult(String title, String question) {
        var asked = new Task.Handover(History.Giver.TEAM, title, question, List.of(), List.of());
        return TaskRunner.this.run(task.asQuestion().with(asked), context).answerOrThrow();
      }
    };
  }
}
