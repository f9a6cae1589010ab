package dev.iagent.session;

import dev.iagent.agent.Event;
import dev.iagent.conversation.CellRun;
import dev.iagent.tool.notes.NoteEdits;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Lists;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.changes.FileHistory;
import dev.iagent.workspace.changes.PastFiles;
import dev.iagent.workspace.changes.Undo;
import java.util.List;

/**
 * A workspace's files, notes and to-do list at one moment of a task. In a fork, that is the moment
 * at which it left the task, and what has been done since.
 */
public final class Moment {
  /** A position in the workspace's lists of changes. */
  record Mark(FileHistory.Mark files, NoteEdits.Mark notes, List<Event.Todo> todos) {
    static Mark of(Workbench bench) {
      return new Mark(bench.tracker().mark(), bench.notes().mark(), bench.todos().items());
    }

    boolean differsFrom(Mark other) {
      return files.place() != other.files.place()
          || !notes.equals(other.notes)
          || !todos.equals(other.todos);
    }
  }

  /** The marks of the task in the real workspace. */
  private record Origin(Mark start, Mark left) {}

  private final Origin task;
  private final PastFiles filesSince;
  private final List<NoteEdits.Edit> notesSince;
  private final List<Event.Todo> todos;

  Moment(Mark start, Mark moment) {
    this(new Origin(start, moment), PastFiles.NONE, List.of(), moment.todos);
  }

  private Moment(Origin task, PastFiles files, List<NoteEdits.Edit> notes, List<Event.Todo> todos) {
    this.task = task;
    this.filesSince = files;
    this.notesSince = notes;
    this.todos = todos;
  }

  /** This moment, plus what a fork did between two marks in its copy. */
  Moment then(Mark from, Mark to) {
    return new Moment(
        task,
        filesSince.then(from.files.until(to.files)),
        Lists.join(notesSince, from.notes.until(to.notes)),
        to.todos);
  }

  public boolean isOf(Workbench bench) {
    return bench.tracker().knows(task.left.files);
  }

  /** Takes a fresh copy of the workspace back to this moment. */
  public Undo.Reversed restore(Workbench original, Workbench copy, Cancellation cancellation) {
    Undo.Reversed outcome =
        put(files(original, cancellation), notesBack(original), copy, 0, cancellation);
    outcome.attic().ifPresent(FileTree::discard);
    return outcome;
  }

  /**
   * Brings the real workspace to this moment. The user's own notes, and edits to other files, stay.
   */
  public Undo.Reversed apply(Workbench bench, CellRun by, Cancellation cancellation) {
    return put(
        files(bench, cancellation).sparingEdits(),
        notesBack(bench).stream().filter(edit -> !edit.isUsers).toList(),
        bench,
        by.serial(),
        cancellation);
  }

  private PastFiles files(Workbench bench, Cancellation cancellation) {
    return bench.tracker().at(task.start.files, task.left.files, cancellation).then(filesSince);
  }

  private List<NoteEdits.Edit> notesBack(Workbench bench) {
    return bench.notes().mark().until(task.left.notes);
  }

  private Undo.Reversed put(
      PastFiles files,
      List<NoteEdits.Edit> notesBack,
      Workbench into,
      long cell,
      Cancellation cancellation) {
    Undo.Reversed outcome = into.undo().put(files, cell, cancellation);
    cancellation.throwIfCancelled();
    into.notes().repeat(Lists.join(notesBack, notesSince));
    into.todos().set(todos);
    return outcome;
  }
}
