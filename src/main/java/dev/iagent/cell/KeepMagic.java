package dev.iagent.cell;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.RunReport;
import dev.iagent.grammar.CellParser;
import dev.iagent.grammar.Invocation;
import dev.iagent.grammar.PlainCells;
import dev.iagent.session.Workbenches;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.stream.Collectors;

/** {@code %keep}. */
record KeepMagic(LastRun lastRun, AgentMagic agent, Workbenches workbenches, Secrets secrets)
    implements Magic {
  @Override
  public Declaration declaration() {
    return new Declaration(
        "%keep",
        "Puts the code that the last task ran in a new cell below, so that it can run again with no model. In one cell with its task, it takes the task's place. Calls that failed, or only read, are left out.",
        Takes.NOTHING,
        List.of());
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    RunReport run =
        lastRun
            .task()
            .orElseThrow(
                () -> new IagentException("No task has run yet.", "Run one, and then %keep."));
    List<Event.CallRan> kept = run.ran().stream().filter(ran -> ran.result().ok()).toList();
    if (kept.isEmpty()) {
      throw new IagentException(
          "The last task ran no code that worked.", "Ask it to compute the answer in Python.");
    }
    boolean replaces = isOnlyTaskAndKeep(cell.commands());
    String code;
    if (replaces || kept.stream().anyMatch(ran -> ran.call().name().equals("python"))) {
      code =
          (cell.plainCells() == PlainCells.PYTHON ? "" : "%%python\n")
              + (replaces ? asComment(cell.source().code()) : "")
              + inPython(cell);
    } else {
      code =
          kept.stream()
              .map(ran -> "%tool " + ran.call().name() + " " + ran.arguments())
              .collect(Collectors.joining("\n\n"));
    }
    String shown = secrets.mask(Texts.relocate(code, workbenches.workspace().root(), "."));
    JsonNode payload =
        Json.object().put("source", "set_next_input").put("text", shown).put("replace", replaces);
    cell.context().emit(new Event.CodeOutput("payload", payload));
    cell.say(
        replaces
            ? "The code of {#0} call(s) has taken the place of this cell's task."
            : "The code of {#0} call(s) is in a new cell below.",
        kept.size());
  }

  /** Whether the cell is just a task and %keep. Only such a cell can be replaced without loss. */
  private boolean isOnlyTaskAndKeep(List<CellParser.Command> commands) {
    return commands.stream().map(CellParser.Command::name).toList().equals(List.of("agent", "keep"))
        && agent.parse(commands.get(0)).value(AgentMagic.INTO).isEmpty();
  }

  private static String asComment(String cell) {
    return cell.strip().lines().map(line -> "# " + line + "\n").collect(Collectors.joining());
  }

  private String inPython(RunningCell cell) {
    JsonNode kept = workbenches.interpreters().python().keep(lastRun.code.steps(), cell.context());
    if (!names(kept, "needs").isEmpty()) {
      cell.say("It needs `{0}` from your own cells, so run those first.", names(kept, "needs"));
    }
    if (!names(kept, "repeats").isEmpty()) {
      cell.warn("It repeats earlier code that wrote or ran `{0}`.", names(kept, "repeats"));
    }
    if (!names(kept, "skips").isEmpty()) {
      cell.say("It leaves out earlier code that wrote or ran `{0}`.", names(kept, "skips"));
    }
    return kept.path("code").asText();
  }

  private static Text names(JsonNode kept, String field) {
    return Text.someOf(
        kept.path(field).valueStream().map(name -> Texts.cutEnd(name.asText(), 80)).toList(), 20);
  }
}
