package dev.iagent.cell;

import dev.iagent.cell.render.Formats;
import dev.iagent.conversation.History;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.session.Interpreters;
import dev.iagent.session.Workbench;
import dev.iagent.session.Workbenches;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.IagentException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** {@code %workspace}. */
record WorkspaceMagic(Workbenches workbenches, Settings settings, History history, LastRun lastRun)
    implements Magic {
  private static final Flag TEMP =
      new Flag(
          "temp",
          "",
          "Starts a new conversation in a new folder, which is deleted when you leave it or the"
              + " kernel stops.");
  private static final Flag FROM = new Flag("from", "DIR", "Makes that folder a copy of DIR.");

  @Override
  public Declaration declaration() {
    return new Declaration(
        "%workspace [DIR | --temp [--from DIR]]",
        "Shows or sets the folder that tools work in. At first it is the notebook's.",
        Takes.ONE_WORD,
        List.of(TEMP, FROM),
        "%workspace --temp",
        "%workspace my-project");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    if (call.has(TEMP) ? !call.words().isEmpty() : call.has(FROM)) {
      throw misuse("Give either a folder, or --temp with or without --from.");
    }
    Workbench before = workbenches.current();
    if (call.has(TEMP)) {
      Path template = call.value(FROM).map(this::existingFolder).orElse(null);
      workbenches.moveToTemporaryFolder(template, cell.context().cancellation());
      history.reset();
      lastRun.forget();
    } else if (!call.words().isEmpty()) {
      workbenches.moveTo(settings.file(call.words().get(0)));
    }
    Workbench workbench = workbenches.current();
    if (!before.equals(workbench)) {
      sayWhatIsLost(before.interpreters(), cell);
    }
    // The path differs at each run, so it is kept out of a lesson's first output.
    if (call.has(TEMP)) {
      cell.say(
          "The workspace is a temporary folder. It is deleted when you leave it or the kernel stops. `%workspace` shows its path.");
    } else {
      cell.say(
          workbench.isTemporary()
              ? "The workspace is `{0}`, a temporary folder. It is deleted when you leave it or the kernel stops."
              : "The workspace is `{0}`.",
          Formats.path(workbench.workspace().root()));
    }
  }

  private static void sayWhatIsLost(Interpreters left, RunningCell cell) {
    String names = String.join(", ", left.definitions().names());
    if (!names.isEmpty()) {
      cell.warn(
          "Python and Java start anew in a new workspace, so run the cells of {0} again.", names);
    } else if (left.python().isStarted() || left.java().isStarted()) {
      cell.say("Python and Java start anew in a new workspace, without their variables.");
    }
  }

  private Path existingFolder(String name) {
    if (!Files.isDirectory(settings.file(name))) {
      throw new IagentException(
          "There is no folder {0}.", "Name one from the notebook's folder.", name);
    }
    return settings.file(name);
  }

  @Override
  public List<String> suggest(Typing typing) {
    return typing.files().stream().filter(name -> name.matches(".*/'?")).toList();
  }
}
