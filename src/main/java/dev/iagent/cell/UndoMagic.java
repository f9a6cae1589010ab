package dev.iagent.cell;

import dev.iagent.agent.Event;
import dev.iagent.grammar.Invocation;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Texts;
import dev.iagent.workspace.Attic;
import dev.iagent.workspace.changes.Undo;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code %undo} and {@code %redo}. The next task's model is told what they did. */
final class UndoMagic extends Magic {
  private static final int MAX_NAMED = 20;

  private final String verb;
  private final String news;

  private UndoMagic(String name, String summary, String verb, String news) {
    super(name, "", summary, Takes.NOTHING, List.of());
    this.verb = verb;
    this.news = news;
  }

  static Magic undo() {
    return new UndoMagic(
        "undo",
        "Takes back the file changes of the last cell that made any, those of commands too.",
        "Undid",
        "The user ran %undo, which took back an earlier cell's changes to files.");
  }

  static Magic redo() {
    return new UndoMagic(
        "redo",
        "Restores what the last %undo took back, unless a cell has changed files since.",
        "Redid",
        "The user ran %redo, which restored changes to files that had been undone.");
  }

  @Override
  void run(Invocation call, RunningCell cell) {
    Undo undo = cell.session().workbench().undo();
    Cancellation cancellation = cell.context().cancellation();
    boolean back = name.equals("undo");
    if (back ? undo.canUndo() : undo.canRedo()) {
      tell(back ? undo.undo(cancellation) : undo.redo(cancellation), cell);
    } else {
      cell.say("There is nothing to " + name + ".");
    }
  }

  private void tell(Undo.Reversed outcome, RunningCell cell) {
    cell.say(summary(outcome));
    outcome
        .attic()
        .ifPresent(
            attic ->
                cell.say(
                    "What it removed or overwrote is kept for %d days in `%s`."
                        .formatted(Attic.DAYS, attic)));
    List<String> leftAlone = leftAlone(outcome);
    leftAlone.forEach(cell.context()::notice);
    if (!outcome.files().isEmpty()) {
      cell.context().emit(new Event.FilesChanged(outcome.files()));
    }
    if (outcome.changedAnything()) {
      String told = news + " " + changed(outcome) + " " + String.join(" ", leftAlone);
      // It belongs to no cell, so running this one again adds to it.
      cell.session().history().remember(cell.session().history().newRun(null), told.strip());
    }
    cell.context().cancellation().throwIfCancelled();
  }

  private String summary(Undo.Reversed outcome) {
    if (outcome.canRetry()) {
      return "Not all of it could be done. Mend the cause below, and run `%" + name + "` again.";
    }
    if (!outcome.changedAnything()) {
      return "No file was changed. Another `%" + name + "` goes on to the next cell.";
    }
    List<String> parts = new ArrayList<>();
    if (!outcome.files().isEmpty()) {
      parts.add(Texts.count(outcome.files().size(), "file"));
    }
    if (!outcome.folders().isEmpty()) {
      parts.add(Texts.count(outcome.folders().size(), "folder"));
    }
    return verb + " the changes to " + String.join(" and ", parts) + ".";
  }

  private static String changed(Undo.Reversed outcome) {
    Stream<String> files =
        outcome.files().stream()
            .map(file -> file.path() + (file.after() == null ? " (removed)" : " (restored)"));
    Stream<String> folders = outcome.folders().stream().map(folder -> folder + "/");
    return "It changed " + Texts.someOf(Stream.concat(files, folders).toList(), MAX_NAMED) + ".";
  }

  /** One sentence a reason. */
  private static List<String> leftAlone(Undo.Reversed outcome) {
    Map<String, List<String>> byReason = new LinkedHashMap<>();
    outcome
        .leftAlone()
        .forEach((path, why) -> byReason.computeIfAbsent(why, any -> new ArrayList<>()).add(path));
    return byReason.entrySet().stream()
        .map(
            group ->
                "Left alone (%s): %s."
                    .formatted(group.getKey(), Texts.someOf(group.getValue(), MAX_NAMED)))
        .toList();
  }
}
