package dev.iagent.tool.notes;

import dev.iagent.util.Cancellation;
import dev.iagent.util.Secrets;
import dev.iagent.util.sqlite.Database;
import java.nio.file.Path;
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
    NoteDraft draft = NoteDraft.of("", category, content).masked(secrets);
    return database.write(
        cancellation,
        sql -> {
          var tables = new NoteTables(sql);
          long known = tables.idOf(draft);
          long id = known == 0 ? tables.insert(draft, 0) : known;
          journal.saved(tables.get(id), known == 0);
          return new Recorded(note(id, tables.get(id)), known == 0);
        });
  }

  /** The best matches of the query, or with none the latest notes. Blank is the same as null. */
  public List<Note> find(@Nullable String category, @Nullable String query, int limit) {
    return database.read(
        cancellation,
        List.of(),
        sql -> {
          var tables = new NoteTables(sql);
          long within = tables.categoryId(category);
          List<Long> ids =
              query == null || query.isBlank()
                  ? tables.newest(within, limit)
                  : new NoteSearch(sql, within).best(query, limit);
          List<Note> notes = new ArrayList<>();
          for (long id : ids) {
            notes.add(note(id, tables.get(id)));
          }
          return notes;
        });
  }

  /** How many notes {@link #find} gives with no limit. With a query, this visits every match. */
  public long count(@Nullable String category, @Nullable String query) {
    return database.read(
        cancellation,
        0L,
        sql -> {
          var tables = new NoteTables(sql);
          long within = tables.categoryId(category);
          return query == null || query.isBlank()
              ? tables.count(within)
              : new NoteSearch(sql, within).count(query);
        });
  }

  /** The names of the categories, the fullest first. */
  public List<String> categories(int limit) {
    return database.read(cancellation, List.of(), sql -> new NoteTables(sql).categories(limit));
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
    List<NoteDraft> all = database.read(cancellation, List.of(), sql -> new NoteTables(sql).all());
    return NotesJson.write(all.stream().map(note -> note.masked(secrets)).toList());
  }

  /** Adds the notes of an export: all of them, or on any error none. */
  public Imported importJson(String json) {
    List<NoteDraft> drafts =
        NotesJson.read(json).stream().map(note -> note.masked(secrets)).toList();
    return database.write(
        cancellation,
        sql -> {
          var tables = new NoteTables(sql);
          int added = 0;
          for (NoteDraft draft : drafts) {
            cancellation.throwIfCancelled();
            boolean isNew = tables.idOf(draft) == 0;
            journal.saved(draft, isNew);
            if (isNew) {
              tables.insert(draft, 0);
              added++;
            }
          }
          return new Imported(added, drafts.size() - added);
        });
  }

  // Masked again, for keys that were learnt after the note was saved.
  private Note note(long id, NoteDraft stored) {
    return new Note(
        id, stored.saved(), secrets.mask(stored.category()), secrets.mask(stored.content()));
  }

  private Optional<NoteDraft> take(long id) {
    return database.exists()
        ? database.write(cancellation, sql -> new NoteTables(sql).take(id))
        : Optional.empty();
  }

  /**
   * One thing remembered.
   *
   * @param id rises with each note, and is used again only after a rewind
   */
  public record Note(long id, Instant saved, String category, String content) {}
}
