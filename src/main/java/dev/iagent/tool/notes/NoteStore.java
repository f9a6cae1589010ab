package dev.iagent.tool.notes;

import dev.iagent.util.Cancellation;
import dev.iagent.util.Secrets;
import dev.iagent.util.sqlite.Database;
import dev.iagent.util.sqlite.Sql;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The notes of one workspace. A call that has returned is on disk, and reading creates no file. */
public record NoteStore(
    Database database, NoteJournal journal, Secrets secrets, Cancellation cancellation) {
  public static final String DEFAULT_CATEGORY = NoteDraft.DEFAULT_CATEGORY;

  /** A note, and whether this call added it. */
  public record Recorded(Note note, boolean isNew) {}

  /** How many notes of a file were new, and how many were there already. */
  public record Imported(int added, int alreadyKnown) {}

  public NoteStore(Path stateFolder, Secrets secrets) {
    this(new Database(stateFolder, "notes.db", NoteTables.FORMAT), secrets);
  }

  private NoteStore(Database database, Secrets secrets) {
    this(database, new NoteJournal(database), secrets, new Cancellation());
  }

  /** The same store, whose imports and waits for other kernels end when a cell is interrupted. */
  public NoteStore watching(Cancellation cell) {
    return new NoteStore(database, journal, secrets, cell);
  }

  /** Saves a note, unless its category has it already. A blank category is the default one. */
  public Recorded record(String content, String category) {
    NoteDraft draft = NoteDraft.of("", category, content);
    return database.write(cancellation, sql -> save(new NoteTables(sql), draft));
  }

  /** The best matches of the query, or with none the latest notes. Blank is the same as null. */
  public List<Note> find(@Nullable String category, @Nullable String query, int limit) {
    return read(
        sql -> {
          List<Note> notes = new ArrayList<>();
          for (long id : ids(sql, category, query, limit)) {
            notes.add(note(id, new NoteTables(sql).get(id)));
          }
          return notes;
        });
  }

  /** How many notes {@link #find} gives with no limit. This visits every one of them. */
  public long count(@Nullable String category, @Nullable String query) {
    return read(sql -> ids(sql, category, query, Integer.MAX_VALUE)).size();
  }

  /** The names of the categories, the fullest first. */
  public List<String> categories(int limit) {
    return read(sql -> new NoteTables(sql).categories(limit));
  }

  /** Returns whether there was such a note. */
  public boolean delete(long id) {
    return take(id).isPresent();
  }

  /** The same for an agent, whose forgetting a rewind can take back. It gives what is gone. */
  Optional<Note> forget(long id) {
    Optional<NoteDraft> gone = take(id);
    gone.ifPresent(draft -> journal.forgot(id, draft));
    return gone.map(draft -> note(id, draft));
  }

  /** Every note, oldest first, in the form of Mini-Agent's {@code .agent_memory.json}. */
  public String exportJson() {
    List<NoteDraft> all = read(sql -> new NoteTables(sql).all());
    return NotesJson.write(all.stream().map(note -> note.masked(secrets)).toList());
  }

  /** Adds the notes of an export: all of them, or on any error none. */
  public Imported importJson(String json) {
    List<NoteDraft> drafts = NotesJson.read(json);
    return database.write(
        cancellation,
        sql -> {
          int added = 0;
          for (NoteDraft draft : drafts) {
            cancellation.throwIfCancelled();
            added += save(new NoteTables(sql), draft).isNew() ? 1 : 0;
          }
          return new Imported(added, drafts.size() - added);
        });
  }

  /** What is saved or deleted outside a task is the user's own work. */
  public void setInTask(boolean isInTask) {
    journal.edits.isInTask = isInTask;
  }

  public NoteEdits.Mark mark() {
    return journal.edits.mark();
  }

  /** Makes some edits, of this store or of another. */
  public void repeat(List<NoteEdits.Edit> edits) {
    if (!edits.isEmpty()) {
      database.write(
          cancellation,
          sql -> {
            for (NoteEdits.Edit edit : edits) {
              journal.repeat(new NoteTables(sql), edit);
            }
            return edits;
          });
    }
  }

  private Recorded save(NoteTables tables, NoteDraft given) throws SQLException {
    NoteDraft draft = given.masked(secrets);
    boolean isNew = journal.edits.add(tables, draft, 0, !journal.edits.isInTask);
    long id = tables.idOf(draft);
    // As it is stored, since its category may be there already in another letter case.
    NoteDraft stored = tables.get(id);
    journal.saved(stored, isNew);
    return new Recorded(note(id, stored), isNew);
  }

  private static List<Long> ids(
      Sql sql, @Nullable String category, @Nullable String query, int limit) throws SQLException {
    var tables = new NoteTables(sql);
    long within = tables.categoryId(category);
    return query == null || query.isBlank()
        ? tables.newest(within, limit)
        : new NoteSearch(sql, within).best(query, limit);
  }

  private <T> List<T> read(Database.Work<List<T>> work) {
    return database.read(cancellation, List.of(), work);
  }

  // Masked again, for keys that were learnt after the note was saved.
  private Note note(long id, NoteDraft stored) {
    return new Note(
        id, stored.saved(), secrets.mask(stored.category()), secrets.mask(stored.content()));
  }

  private Optional<NoteDraft> take(long id) {
    return database.exists()
        ? database.write(
            cancellation,
            sql -> journal.edits.take(new NoteTables(sql), id, !journal.edits.isInTask))
        : Optional.empty();
  }

  /**
   * One thing remembered.
   *
   * @param id rises with each note, and is used again only after a rewind
   */
  public record Note(long id, Instant saved, String category, String content) {}
}
