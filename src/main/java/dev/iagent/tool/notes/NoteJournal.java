package dev.iagent.tool.notes;

import dev.iagent.util.Cancellation;
import dev.iagent.util.sqlite.Database;
import dev.iagent.workspace.Rewindable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongPredicate;

/**
 * Each saving of a note since the first checkpoint, also of one that was already known. A note is
 * taken back only with all its savings, so one that the user has saved too stays.
 */
public final class NoteJournal implements Rewindable {
  private record Text(String category, String content) {}

  private record Forgotten(long id, NoteDraft note) {}

  private final Database database;
  private final Map<Long, Text> savings = new TreeMap<>();
  private final Set<Text> added = new HashSet<>();
  private final Map<Long, Forgotten> forgotten = new TreeMap<>();
  private long nextChange;
  private boolean started;

  NoteJournal(Database database) {
    this.database = database;
  }

  synchronized void saved(NoteDraft note, boolean isNew) {
    if (started) {
      var text = new Text(note.category(), note.content());
      savings.put(nextChange++, text);
      if (isNew) {
        added.add(text);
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
    Map<Long, Text> before = new TreeMap<>(savings);
    savings.keySet().removeIf(changes::test);
    Set<Text> kept = Set.copyOf(savings.values());
    List<Forgotten> deleted =
        before.values().stream()
            .filter(text -> added.contains(text) && !kept.contains(text))
            .flatMap(text -> delete(text).stream())
            .toList();
    return new Reverted(
        deleted.size() + broughtBack.size(), Map.of(), () -> restore(before, deleted, broughtBack));
  }

  private Optional<Forgotten> delete(Text text) {
    return database.write(
        new Cancellation(),
        sql -> {
          var tables = new NoteTables(sql);
          long id = tables.idOf(new NoteDraft("", text.category(), text.content()));
          Optional<NoteDraft> gone = tables.take(id);
          // A recorded task that runs again must get the ids that it had.
          tables.reuseIds();
          return gone.map(note -> new Forgotten(id, note));
        });
  }

  private synchronized void restore(
      Map<Long, Text> before, List<Forgotten> deleted, Map<Long, Forgotten> broughtBack) {
    savings.putAll(before);
    deleted.forEach(this::putBack);
    forgotten.putAll(broughtBack);
    for (Forgotten gone : broughtBack.values()) {
      database.write(
          new Cancellation(),
          sql -> new NoteTables(sql).take(new NoteTables(sql).idOf(gone.note())));
    }
  }

  private void putBack(Forgotten gone) {
    database.write(
        new Cancellation(),
        sql -> {
          var tables = new NoteTables(sql);
          return tables.idOf(gone.note()) == 0 ? tables.insert(gone.note(), gone.id()) : 0;
        });
  }
}
