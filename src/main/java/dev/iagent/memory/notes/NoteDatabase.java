package dev.iagent.memory.notes;

import dev.iagent.core.Cancellation;
import dev.iagent.workspace.fulltext.Database;
import java.nio.file.Path;
import java.sql.SQLException;

/** The file of a workspace's notes. */
final class NoteDatabase {
  /** What one transaction does. */
  interface Work<T> {
    T on(NoteTables tables) throws SQLException;
  }

  private final Database database;

  NoteDatabase(Path folder) {
    this.database = new Database(folder, "notes.db", NoteTables.FORMAT);
  }

  boolean exists() {
    return database.exists();
  }

  <T> T read(Cancellation cancellation, T ifEmpty, Work<T> work) {
    return database.read(cancellation, ifEmpty, sql -> work.on(new NoteTables(sql)));
  }

  <T> T write(Cancellation cancellation, Work<T> work) {
    return database.write(cancellation, sql -> work.on(new NoteTables(sql)));
  }
}
