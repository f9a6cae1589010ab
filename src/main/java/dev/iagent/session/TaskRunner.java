package dev.iagent.session;

import dev.iagent.agent.AgentLoop;
import dev.iagent.agent.Event;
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
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a task from a cell to the loop. Tasks of one cell may run on several threads at once. */
public record TaskRunner(
    CellTransaction cell,
    ToolRegistry registry,
    ModelChain models,
    TaskHelp help,
    Prompts prompts,
    NamedAgents agents,
    RunScope.Opener runs) {

  public RunReport run(Task task, RunContext caller) {
    RunScope run = runs.open(task.handover().title(), caller);
    try (run;
        OpenTurn turn = cell.turnFor(task)) {
      Toolbox tools = toolsFor(task, run.context());
      ModelChain.Chosen model = modelFor(task, turn, run.context());
      Task asRun =
          model.recorded().wording().map(task::withPrompt).orElse(task).withAgent(model.agent());
      cell.rewind(task, run.context());
      turn.begin(
          prompts.message(
              asRun,
              tools,
              turn.messages(),
              model.recorded().recordedModel().isPresent(),
              model.context()));
      Request first = prompts.request(asRun.agent(), tools, turn.messages());
      run.start(
          task.agent().name(),
          model.source().apply(first),
          tools.specs().size() - first.tools().size());
      if (turn.tellsOfFailedCell()) {
        run.context()
            .emit(
                new Event.Remark(
                    "Your last cell failed, so its code and its error go with this task."));
      }
      var loop =
          new AgentLoop(
              model.model(), tools.telling(first.tools()), first.system(), task.maxSteps());
      run.answer(loop.run(turn, Reviewers.of(task, registry, run.context()), model.context()));
    } catch (IagentException failure) {
      return run.report(task, failure);
    }
    return run.report(task, null);
  }

  /** Has a team work on a task, whose own agent is only consulted, as a router. */
  public RunReport run(Team team, Task task, RunContext caller) {
    RunScope run = runs.open("", caller);
    try (run) {
      team.names().forEach(name -> cell.rewind(task.withAgent(agents.named(name)), run.context()));
      run.start(
          team.mode().word() + " team",
          new ModelChain.Source(String.join(", ", team.names()), "", null),
          0);
      String answer = team.work(members(task, run.context()));
      run.context().emit(new Event.TeamAnswered(answer));
      run.answer(answer);
    } catch (IagentException failure) {
      return run.report(task, failure);
    }
    return run.report(task, null);
  }

  public Reply ask(
      BareRequest asked,
      @Nullable String modelName,
      String askedFor,
      String title,
      RunContext caller) {
    AgentDefinition agent =
        (modelName == null ? AgentDefinition.MAIN : AgentDefinition.MAIN.withModel(modelName))
            .within(asked.limits());
    try (RunScope run = runs.openBare(title, caller)) {
      TaskIdentity identity = cell.numbered(prompts.identity(asked, modelName, askedFor));
      Reply reply =
          models.ask(
              agent, identity, asked.request(), run.context(), source -> run.start("", source, 0));
      run.answer(reply.message().text());
      return reply;
    }
  }

  private ModelChain.Chosen modelFor(Task task, OpenTurn turn, RunContext context) {
    var use =
        new ModelChain.Use(
            task.agent(),
            cell.numbered(prompts.identity(task, turn)),
            made -> turn.window().adopt(made.covers(), made.summary().message().text()),
            (live, agent) -> help.around(live, task.withAgent(agent), turn.window()));
    ModelChain.Chosen model = models.choose(use, context);
    if (task.stepwise() && !model.recorded().canAsk()) {
      throw new IagentException(
          "--step asks before each call, and with allow_stdin off nobody can answer.",
          "Run the cell in JupyterLab, or leave --step out.");
    }
    return model;
  }

  /** The tools that an agent would be offered. Whatever they need is started. */
  public Toolbox toolsOf(AgentDefinition agent, RunContext context) {
    return toolsFor(Task.of(agent, "", 1), context);
  }

  private Toolbox toolsFor(Task task, RunContext context) {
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
      public String consult(String title, String question) {
        var asked = new Task.Handover(History.Giver.TEAM, title, question, List.of(), List.of());
        return TaskRunner.this.run(task.asQuestion().with(asked), context).answerOrThrow();
      }
    };
  }
}
