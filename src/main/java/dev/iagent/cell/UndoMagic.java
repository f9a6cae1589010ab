package dev.iagent.cell;

import dev.iagent.agent.Event;
import dev.iagent.conversation.History;
import dev.iagent.grammar.Invocation;
import dev.iagent.session.Workbenches;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Text;
import dev.iagent.workspace.Attic;
import dev.iagent.workspace.changes.Undo;
import java.util.List;
import java.util.stream.Stream;

/** {@code %undo} and {@code %redo}. The next task's model is told what they did. */
record UndoMagic(boolean back, Workbenches workbenches, History history) implements Magic {
  private static final int MAX_NAMED = 20;

  @Override
  public Declaration declaration() {
    return new Declaration(
        back ? "%undo" : "%redo",
        back
            ? "Takes back the file changes of the last cell that made any, those of commands too."
            : "Restores what the last %undo took back, unless a cell has changed files since.",
        Takes.NOTHING,
        List.of());
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    Undo undo = workbenches.current().undo();
    Cancellation cancellation = cell.context().cancellation();

    if (back ? undo.canUndo() : undo.canRedo()) {
      tell(back ? undo.undo(cancellation) : undo.redo(cancellation), cell);
    } else {
      cell.say(back ? "There is nothing to undo." : "There is nothing to redo.");
    }
  }

  private void tell(Undo.Reversed outcome, RunningCell cell) {
    cell.say(summary(outcome));
    outcome
        .attic()
        .ifPresent(
            attic ->
                cell.say(
                    "What it removed or overwrote is kept for {0} days in `{1}`.",
                    Attic.DAYS, attic));
    List<Text> leftAlone = outcome.leftAloneInWords();
    leftAlone.forEach(cell.context()::notice);
    if (!outcome.files().isEmpty()) {
      cell.context().emit(new Event.FilesChanged(outcome.files()));
    }
    if (outcome.changedAnything()) {
      String news =
          back
              ? "The user ran %undo, which took back an earlier cell's changes to files."
              : "The user ran %redo, which restored changes to files that had been undone.";
      String told = news + " " + changed(outcome) + " " + Text.join(" ", leftAlone).english();
      // It belongs to no cell, so running this one again adds to it.
      history.remember(history.newRun(null), told.strip());
    }
    cell.context().cancellation().throwIfCancelled();
  }

  private Text summary(Undo.Reversed outcome) {
    if (outcome.canRetry()) {
      return Text.of(
          "Not all of it could be done. Mend the cause below, and run `%{0}` again.", name());
    }
    if (!outcome.changedAnything()) {
      return Text.of("No file was changed. Another `%{0}` goes on to the next cell.", name());
    }
    int files = outcome.files().size();
    int folders = outcome.folders().size();
    return Text.of(
        back ? "Undid the changes to {0}." : "Redid the changes to {0}.",
        Text.of(
            folders == 0
                ? "{#0} file(s)"
                : files == 0 ? "{#1} folder(s)" : "{#0} file(s) and {#1} folder(s)",
            files,
            folders));
  }

  private static String changed(Undo.Reversed outcome) {
    Stream<String> files =
        outcome.files().stream()
            .map(file -> file.path() + (file.after() == null ? " (removed)" : " (restored)"));
    Stream<String> folders = outcome.folders().stream().map(folder -> folder + "/");
    return "It changed " + Text.someOf(Stream.concat(files, folders).toList(), MAX_NAMED) + ".";
  }
}
