package dev.iagent.runtime;

import dev.iagent.core.RunContext;
import dev.iagent.core.Texts;
import dev.iagent.core.Todo;
import dev.iagent.memory.CellRun;
import dev.iagent.memory.notes.Note;
import dev.iagent.memory.notes.NoteStore;
import dev.iagent.tools.TodoList;
import dev.iagent.workspace.changes.Undo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** What each task did to a temporary workspace, so that a rewind can take that back too. */
final class TaskEffects {
  private record Effect(
      CellRun cell, long fromMark, long toMark, List<Note> notes, List<Todo> todosBefore) {
    boolean holdsChange(long mark) {
      return mark >= fromMark && mark < toMark;
    }

    // By content, since a note that is taken back and restored has a new id.
    boolean holds(Note note) {
      return notes.stream()
          .anyMatch(
              own ->
                  own.content().equals(note.content()) && own.category().equals(note.category()));
    }
  }

  private final Undo undo;
  private final NoteStore notes;
  private final TodoList todos;
  private final List<Effect> effects = new ArrayList<>();

  TaskEffects(Undo undo, NoteStore notes, TodoList todos) {
    this.undo = undo;
    this.notes = notes;
    this.todos = todos;
  }

  /** Starts to follow a task, and returns what to run when it is over. */
  Runnable follow(CellRun cell) {
    long mark = undo.mark();
    long newest = newestNote();
    List<Todo> todosBefore = todos.items();
    return () -> {
      List<Note> made = notes.find(null, null, (int) Math.max(0, newestNote() - newest));
      effects.add(new Effect(cell, mark, undo.mark(), made, todosBefore));
    };
  }

  /**
   * Takes back what a cell's earlier run did. The user's own calls stay.
   *
   * @param laterToo whether what later tasks did goes as well
   * @return what puts it all back
   */
  Runnable takeBack(CellRun cell, boolean laterToo, RunContext context) {
    List<Effect> all = List.copyOf(effects);
    List<Effect> gone =
        all.stream()
            .dropWhile(effect -> !cell.repeats(effect.cell()))
            .filter(effect -> laterToo || cell.repeats(effect.cell()))
            .toList();
    if (gone.isEmpty()) {
      return () -> {};
    }
    effects.removeAll(gone);
    Undo.Reverted files =
        undo.revert(mark -> gone.stream().anyMatch(effect -> effect.holdsChange(mark)));
    List<Note> made =
        notes.find(null, null, Integer.MAX_VALUE).stream()
            .filter(note -> gone.stream().anyMatch(effect -> effect.holds(note)))
            .sorted(Comparator.comparingLong(Note::id))
            .toList();
    made.forEach(note -> notes.delete(note.id()));
    List<Todo> todosNow = todos.items();
    todos.replace(gone.get(0).todosBefore());
    announce(files.outcome(), made, context);
    return () -> {
      files.restore().run();
      made.forEach(note -> notes.record(note.content(), note.category()));
      todos.replace(todosNow);
      effects.clear();
      effects.addAll(all);
    };
  }

  private static void announce(Undo.Outcome files, List<Note> made, RunContext context) {
    if (files.changedAnything() || !made.isEmpty()) {
      context.notice(
          "Took back what was done to %s and %s."
              .formatted(
                  Texts.count(files.files().size(), "file"), Texts.count(made.size(), "note")));
    }
    files
        .leftAlone()
        .forEach((path, why) -> context.notice("Left `" + path + "` alone: " + why + "."));
  }

  private long newestNote() {
    return notes.find(null, null, 1).stream().mapToLong(Note::id).max().orElse(0);
  }
}
