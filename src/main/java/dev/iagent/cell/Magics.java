package dev.iagent.cell;

import dev.iagent.cell.HelpMagic.LsmagicMagic;
import dev.iagent.cell.HistoryMagic.ResetMagic;
import dev.iagent.conversation.History;
import dev.iagent.grammar.PlainCells;
import dev.iagent.model.replay.Recordings;
import dev.iagent.session.CellTransaction;
import dev.iagent.session.Models;
import dev.iagent.session.NamedAgents;
import dev.iagent.session.Session;
import dev.iagent.session.TaskRunner;
import dev.iagent.session.ToolRegistry;
import dev.iagent.session.Variables;
import dev.iagent.session.Workbenches;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.interpreters.Sequel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The one place that hands each magic the parts of a session that it uses. */
final class Magics {
  /** In the order in which help lists them. */
  final Map<String, Magic> byName = new LinkedHashMap<>();

  final LastRun lastRun = new LastRun();
  final AgentMagic agent;
  final Help help;

  Magics(Session session) {
    Settings settings = session.settings();
    Workbenches workbenches = session.workbenches();
    ToolRegistry tools = session.tools();
    NamedAgents agents = session.agents();
    Variables variables = session.variables();
    History history = session.history();
    Recordings recordings = session.recordings();
    Models models = session.models();
    var libraries = new JavaLibraries(settings, workbenches);
    var contenders = new Contenders(agents, models, recordings);
    var trials = new TrialRunner(agents, tools, workbenches, recordings, session::newJournal);
    agent = agentMagic(session, lastRun);
    help = new Help(byName.values(), tools, settings);
    Stream.of(
            agent,
            new ToolMagic(tools, agents, variables, history, workbenches, lastRun),
            new NoteMagic(workbenches, settings),
            new ModelMagic(models, settings, recordings, tools),
            new WorkspaceMagic(workbenches, settings, history, lastRun),
            new RecordMagic(recordings, settings),
            new ReplayMagic(recordings, settings),
            new HistoryMagic(history, settings),
            new ResetMagic(history, lastRun),
            new TeamMagic(agents, variables, settings, lastRun),
            new McpMagic(session.folderTools(), tools),
            new SkillMagic(session.folderTools().skills()),
            new KnowledgeMagic(workbenches, settings),
            new ContextMagic(agents, models),
            new UsageMagic(session.ledger()),
            new CodeMagic(
                PlainCells.PYTHON, byName, tools, workbenches, history, settings, lastRun),
            new CodeMagic(PlainCells.JAVA, byName, tools, workbenches, history, settings, lastRun),
            new KeepMagic(lastRun, agent, workbenches, session.secrets()),
            new PipMagic(workbenches, settings),
            new MavenMagic(libraries),
            new MavenRepoMagic(libraries),
            new PomMagic(libraries, settings),
            new ClassPathMagic(/* onlyJars= */ false, libraries, settings),
            new ClassPathMagic(/* onlyJars= */ true, libraries, settings),
            new UndoMagic(/* back= */ true, workbenches, history),
            new UndoMagic(/* back= */ false, workbenches, history),
            new CheckMagic(lastRun, tools, workbenches, settings),
            new CompareMagic(
                contenders,
                agents,
                tools,
                workbenches,
                variables,
                settings,
                lastRun,
                branchesOf(session),
                trials),
            new ForkMagic(
                session.runs(),
                tools,
                workbenches,
                variables,
                lastRun,
                branchesOf(session),
                new ForkSampling(contenders, trials)),
            new RunsMagic(session.runs(), settings),
            new SetMagic(variables),
            new ConfigMagic(settings, session.trust()),
            new HelpMagic(help),
            new LsmagicMagic(help))
        .forEach(magic -> byName.put(magic.name(), magic));
  }

  private static AgentMagic agentMagic(Session session, LastRun lastRun) {
    return new AgentMagic(
        session.agents(),
        session.tools(),
        session.variables(),
        session.workbenches(),
        session.settings(),
        lastRun);
  }

  /** The code of a compared run can call agent, and no other magic. */
  private static Trials.Branches branchesOf(Session session) {
    return (label, hidden, cell, run) -> {
      Session branch = session.branch(label, hidden, run.cancellation());
      CellTransaction outer = cell.transaction();
      TaskRunner runner =
          branch.runner(branch.begin(outer.run().cellId()).askingThrough(outer, cell.context()));
      var own =
          new RunningCell(
              cell.source(), runner, cell.trace(), run, List.of(), cell.plainCells(), Sequel.NONE);
      var magics = new MagicsForCode(own, agentMagic(branch, new LastRun()), Map.of());
      var unused = branch.answerCodeIn(run.span(), runner, magics);
      return new Trials.Branch(runner, branch.tools(), branch.workbench(), branch::close);
    };
  }
}
