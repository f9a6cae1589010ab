package dev.iagent.tool.notes;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A log of the notes added and removed since the first mark. A fork uses it to get the notes as
 * they were at an earlier step.
 */
public final class NoteEdits {
  /** A note was added, or else removed. */
  public static final class Edit {
    final long id;
    final NoteDraft note;
    final boolean isAdded;
    public final boolean isUsers;

    private Edit(long id, NoteDraft note, boolean isAdded, boolean isUsers) {
      this.isUsers = isUsers;
      this.id = id;
      this.note = note;
      this.isAdded = isAdded;
    }
  }

  /** A moment. {@code place} is how many edits there had been. */
  public record Mark(NoteEdits log, int place) {
    /** The edits that lead from here to another moment, which may be an earlier one. */
    public List<Edit> until(Mark other) {
      synchronized (log) {
        if (place <= other.place) {
          return List.copyOf(log.edits.subList(place, other.place));
        }
        var back = new ArrayDeque<Edit>();
        log.edits
            .subList(other.place, place)
            .forEach(done -> back.push(new Edit(done.id, done.note, !done.isAdded, done.isUsers)));
        return List.copyOf(back);
      }
    }
  }

  private final List<Edit> edits = new ArrayList<>();
  private boolean started;
  volatile boolean isInTask;

  public synchronized Mark mark() {
    started = true;
    return new Mark(this, edits.size());
  }

  /** Says whether it was new. */
  boolean add(NoteTables tables, NoteDraft note, long formerId, boolean isUsers)
      throws SQLException {
    boolean isNew = tables.addIfNew(note, formerId);
    if (isNew) {
      log(new Edit(tables.idOf(note), note, true, isUsers));
    }
    return isNew;
  }

  Optional<NoteDraft> take(NoteTables tables, long id, boolean isUsers) throws SQLException {
    Optional<NoteDraft> gone = tables.take(id);
    gone.ifPresent(note -> log(new Edit(id, note, false, isUsers)));
    return gone;
  }

  private synchronized void log(Edit edit) {
    if (started) {
      edits.add(edit);
    }
  }
}
