package dev.iagent.tool.notes;

import dev.iagent.util.Cancellation;
import dev.iagent.util.sqlite.Database;
import dev.iagent.workspace.Rewindable;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongPredicate;

/**
 * Lets undo take notes back. It records each time that a note is saved, even if the note was there
 * already. A note is deleted only when all those saves are undone, so one that the user has saved
 * too stays.
 */
public final class NoteJournal implements Rewindable {

  private record Forgotten(long id, NoteDraft note) {}

  final NoteEdits edits = new NoteEdits();
  private final Database database;
  private final Map<Long, NoteDraft> savings = new TreeMap<>();
  private final Set<NoteDraft> added = new HashSet<>();
  private final Map<Long, Forgotten> forgotten = new TreeMap<>();
  private long nextChange;
  private boolean started;

  NoteJournal(Database database) {
    this.database = database;
  }

  synchronized void saved(NoteDraft note, boolean isNew) {
    if (started) {
      savings.put(nextChange++, note.undated());
      if (isNew) {
        added.add(note.undated());
      }
    }
  }

  synchronized void forgot(long id, NoteDraft note) {
    if (started) {
      forgotten.put(nextChange++, new Forgotten(id, note));
    }
  }

  @Override
  public synchronized long checkpoint() {
    started = true;
    return nextChange;
  }

  @Override
  public synchronized Reverted revert(LongPredicate changes) {
    Map<Long, Forgotten> broughtBack = new TreeMap<>(forgotten);
    broughtBack.keySet().removeIf(change -> !changes.test(change));
    broughtBack.values().forEach(this::putBack);
    forgotten.keySet().removeAll(broughtBack.keySet());
    Map<Long, NoteDraft> before = new TreeMap<>(savings);
    savings.keySet().removeIf(changes::test);
    Set<NoteDraft> kept = Set.copyOf(savings.values());
    List<Forgotten> deleted =
        before.values().stream()
            .filter(note -> added.contains(note) && !kept.contains(note))
            .flatMap(note -> delete(note).stream())
            .toList();
    return new Reverted(
        deleted.size() + broughtBack.size(), Map.of(), () -> restore(before, deleted, broughtBack));
  }

  /** Makes an edit, which may be another store's, so that a rewind can take it back. */
  void repeat(NoteTables tables, NoteEdits.Edit edit) throws SQLException {
    if (edit.isAdded) {
      saved(edit.note, edits.add(tables, edit.note, edit.id, false));
    } else {
      long id = tables.idOf(edit.note);
      edits.take(tables, id, false).ifPresent(gone -> forgot(id, gone));
      // A model that goes on from that moment must get the ids that it got then.
      tables.reuseIds();
    }
  }

  private Optional<Forgotten> delete(NoteDraft note) {
    return write(
        sql -> {
          var tables = new NoteTables(sql);
          long id = tables.idOf(note);
          Optional<NoteDraft> gone = edits.take(tables, id, false);
          // A recorded task that runs again must get the ids that it had.
          tables.reuseIds();
          return gone.map(stored -> new Forgotten(id, stored));
        });
  }

  private synchronized void restore(
      Map<Long, NoteDraft> before, List<Forgotten> deleted, Map<Long, Forgotten> broughtBack) {
    savings.putAll(before);
    deleted.forEach(this::putBack);
    forgotten.putAll(broughtBack);
    for (Forgotten gone : broughtBack.values()) {
      write(sql -> edits.take(new NoteTables(sql), new NoteTables(sql).idOf(gone.note()), false));
    }
  }

  private void putBack(Forgotten gone) {
    write(sql -> edits.add(new NoteTables(sql), gone.note(), gone.id(), false));
  }

  private <T> T write(Database.Work<T> work) {
    return database.write(new Cancellation(), work);
  }
}
