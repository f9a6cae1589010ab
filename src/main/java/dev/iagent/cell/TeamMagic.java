package dev.iagent.cell;

import dev.iagent.agent.Team;
import dev.iagent.grammar.Invocation;
import dev.iagent.session.AgentDefinition;
import dev.iagent.session.NamedAgents;
import dev.iagent.session.Task;
import dev.iagent.session.ToolChoice;
import dev.iagent.session.Variables;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.IagentException;
import dev.iagent.util.Spelling;
import dev.iagent.util.Text;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** {@code %%team}. */
record TeamMagic(NamedAgents agents, Variables variables, Settings settings, LastRun lastRun)
    implements Magic {
  private static final List<String> MODES =
      Stream.of(Team.Mode.values()).map(Team.Mode::word).toList();

  @Override
  public Declaration declaration() {
    return new Declaration(
        "%team MODE AGENT AGENT … [--into VAR]",
        "As `%%team`, gives the body as a task to named agents. MODE is `sequential`, `parallel`,"
            + " `leader` (the first calls the others), `consensus` or `router`.",
        Takes.WORDS_AND_BODY,
        List.of(AgentMagic.INTO),
        "%%team sequential writer editor\nWrite two lines about tea.");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    if (call.names().isEmpty() || call.text().isEmpty()) {
      throw misuse("%%team needs a mode and agents on its line, and a task below.");
    }
    call.value(AgentMagic.INTO).ifPresent(Variables::checkName);
    String mode = call.names().get(0);
    if (!MODES.contains(mode)) {
      throw new IagentException(
          Text.of("There is no mode {0}.", mode),
          Spelling.suggest(mode, MODES, Text.of("The modes are {0}.", String.join(", ", MODES))));
    }
    List<AgentDefinition> members = call.names().stream().skip(1).map(agents::named).toList();
    var team =
        new Team(
            Team.Mode.valueOf(mode.toUpperCase(Locale.ROOT)),
            members.stream().map(AgentDefinition::asMember).toList());
    // The router runs on the first agent's model, in case the notebook has none of its own.
    var router =
        new AgentDefinition(
            AgentDefinition.MAIN.name(), "", members.get(0).model(), ToolChoice.USUAL);
    Task task = Task.of(router, call.text(), settings.integer(Setting.MAX_STEPS).orElseThrow());
    String answer = lastRun.answerOf(cell.runner().run(team, task, cell.context()));
    call.value(AgentMagic.INTO).ifPresent(name -> variables.set(name, answer.strip()));
  }

  @Override
  public List<String> suggest(Typing typing) {
    return typing.before().isEmpty() ? MODES : agents.names();
  }
}
