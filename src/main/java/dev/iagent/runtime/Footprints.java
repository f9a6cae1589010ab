package dev.iagent.runtime;

import dev.iagent.core.RunContext;
import dev.iagent.core.Texts;
import dev.iagent.core.Todo;
import dev.iagent.memory.Turn;
import dev.iagent.memory.notes.Note;
import dev.iagent.memory.notes.NoteStore;
import dev.iagent.tools.TodoList;
import dev.iagent.workspace.changes.Undo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What each turn did to a temporary workspace, so that a rewind can take that back too. */
final class Footprints {
  private record Moment(long undoMark, long newestNote, List<Todo> todos) {}

  private record Footprint(Moment before, Moment after) {
    boolean holdsChange(long mark) {
      return mark >= before.undoMark() && mark < after.undoMark();
    }

    boolean holdsNote(long id) {
      return id > before.newestNote() && id <= after.newestNote();
    }
  }

  private final Undo undo;
  private final NoteStore notes;
  private final TodoList todos;
  private final Map<Integer, Footprint> byTurn = new HashMap<>();

  Footprints(Undo undo, NoteStore notes, TodoList todos) {
    this.undo = undo;
    this.notes = notes;
    this.todos = todos;
  }

  /** Starts to follow a turn, and returns what to run when it is over. */
  Runnable follow(int turn) {
    Moment before = now();
    return () -> byTurn.put(turn, new Footprint(before, now()));
  }

  /** Takes back what some turns did, given oldest first. The user's own calls stay. */
  void takeBack(List<Turn> turns, RunContext context) {
    List<Footprint> prints =
        turns.stream().map(turn -> byTurn.remove(turn.number())).filter(Objects::nonNull).toList();
    if (prints.isEmpty()) {
      return;
    }
    Undo.Outcome files =
        undo.revert(mark -> prints.stream().anyMatch(print -> print.holdsChange(mark)));
    List<Note> made =
        notes.find(null, null, Integer.MAX_VALUE).stream()
            .filter(note -> prints.stream().anyMatch(print -> print.holdsNote(note.id())))
            .toList();
    made.forEach(note -> notes.delete(note.id()));
    todos.replace(prints.get(0).before().todos());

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

  private Moment now() {
    long newestNote = notes.find(null, null, 1).stream().mapToLong(Note::id).max().orElse(0);
    return new Moment(undo.mark(), newestNote, todos.items());
  }
}
