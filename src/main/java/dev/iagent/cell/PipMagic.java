package dev.iagent.cell;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.grammar.CellParser;
import dev.iagent.grammar.Invocation;
import dev.iagent.grammar.Words;
import dev.iagent.session.Workbenches;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Lists;
import dev.iagent.workspace.process.Commands;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** {@code %pip}. */
record PipMagic(Workbenches workbenches, Settings settings) implements Magic {
  @Override
  public Declaration declaration() {
    return new Declaration(
        "%pip install PACKAGE …",
        "Runs pip, for the Python of cells and commands. Packages go to a folder in `home`, and the system's Python is left alone.",
        Takes.TEXT,
        List.of(),
        "%pip install pandas");
  }

  // The flags are pip's.
  @Override
  public Invocation parse(CellParser.Command command) {
    List<String> words =
        new Words(
                (command.line() + " " + Objects.requireNonNullElse(command.body(), ""))
                    .replaceAll("\\h#.*|\\R", " "))
            .toList();
    if (words.isEmpty()) {
      throw misuse("%pip needs a command.");
    }
    return new Invocation(Map.of(), words, "", null);
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    List<String> arguments = new ArrayList<>(call.words());
    // Nobody can answer pip's question, and the folder is the user's own already.
    if (arguments.get(0).equals("uninstall")) {
      arguments.add("--yes");
    }
    arguments.remove("--user");
    // An offline lesson should not wait for an index in order to upgrade what it has.
    if (!settings.isOn(Setting.NETWORK) && arguments.contains("install")) {
      var output = new StringWriter();
      if (pip(Lists.plus(arguments, "--no-index"), output::append, cell)) {
        print(output.toString(), cell);
        return;
      }
    }
    if (!pip(arguments, text -> print(text, cell), cell)) {
      throw new IagentException("pip failed.", "Its reason is above.");
    }
  }

  private boolean pip(List<String> arguments, Consumer<String> output, RunningCell cell) {
    Cancellation cancellation = cell.context().cancellation();
    Commands.Finished finished =
        workbenches.interpreters().pythonProgram().pip(arguments, output, cancellation);
    cancellation.throwIfCancelled();
    return finished.ending().equals(new Commands.Ending.Exited(0));
  }

  private static void print(String text, RunningCell cell) {
    if (!text.isEmpty()) {
      JsonNode stream = Json.object().put("name", "stdout").put("text", text);
      cell.context().emit(new Event.CodeOutput("stream", stream));
    }
  }
}
