package dev.iagent.tool.notes;

import dev.iagent.util.Text;
import dev.iagent.util.sqlite.Database;
import dev.iagent.util.sqlite.SearchText;
import dev.iagent.util.sqlite.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The tables of a store, within one transaction. */
record NoteTables(Sql sql) {
  private static final int APPLICATION_ID = 0x69614e74; // "iaNt"
  private static final List<String> SCHEMA =
      List.of(
          // Each category keeps its size, as counting rows takes longer the more there are.
          "CREATE TABLE categories (id INTEGER PRIMARY KEY,"
              + " name TEXT NOT NULL UNIQUE COLLATE NOCASE, size INTEGER NOT NULL DEFAULT 0)",
          "CREATE TABLE notes (id INTEGER PRIMARY KEY AUTOINCREMENT, saved TEXT NOT NULL,"
              + " category INTEGER NOT NULL, content TEXT NOT NULL, UNIQUE (category, content))",
          "CREATE INDEX notes_by_category ON notes (category)",
          "CREATE VIRTUAL TABLE search USING fts5(terms, tokenize = '"
              + SearchText.TOKENIZER
              + "')",
          // A search reads the index from its newest end, a whole page at a time.
          "INSERT INTO search (search, rank) VALUES ('pgsz', 1000)");

  static final Database.Format FORMAT =
      new Database.Format(Text.of("notes"), APPLICATION_ID, SCHEMA, List.of());

  /** Matches every category where a category's id is wanted. */
  static final long ANY_CATEGORY = -1;

  private static final String SELECT =
      "SELECT saved, name, content FROM notes JOIN categories ON categories.id = category";

  /** The word that stands for a category in the index. No query can spell it: it mixes scripts. */
  static String categoryTerm(long category) {
    return "类" + category;
  }

  /** The id of a category; 0, which no note has, if there is none of that name. */
  long categoryId(@Nullable String name) throws SQLException {
    return name == null || name.isBlank()
        ? ANY_CATEGORY
        : sql.number("SELECT id FROM categories WHERE name = ?", name.strip());
  }

  /** The id of the same note in the same category; 0 if there is none. */
  long idOf(NoteDraft note) throws SQLException {
    return sql.number(
        "SELECT id FROM notes WHERE category = ? AND content = ?",
        categoryId(note.category()),
        note.content());
  }

  /**
   * Resets the next id to follow the newest note's, so that the ids of deleted notes are used
   * again.
   */
  void reuseIds() throws SQLException {
    sql.run(
        "UPDATE sqlite_sequence SET seq = (SELECT coalesce(max(id), 0) FROM notes) WHERE name = 'notes'");
  }

  /** Says whether it was new. It gets the id that it once had, if that is not 0 and is free. */
  boolean addIfNew(NoteDraft note, long formerId) throws SQLException {
    if (idOf(note) != 0) {
      return false;
    }
    long category =
        sql.number(
            "INSERT INTO categories (name, size) VALUES (?, 1)"
                + " ON CONFLICT DO UPDATE SET size = size + 1 RETURNING id",
            note.category());
    long id =
        sql.number(
            "INSERT INTO notes (id, saved, category, content) VALUES ((SELECT ?1 WHERE ?1 > 0 AND ?1 NOT IN (SELECT id FROM notes)), ?2, ?3, ?4) RETURNING id",
            formerId,
            note.timestamp(),
            category,
            note.content());
    String terms =
        categoryTerm(category) + " " + SearchText.indexed(note.category() + " " + note.content());
    sql.run("INSERT INTO search (rowid, terms) VALUES (?, ?)", id, terms);
    return true;
  }

  /** Deletes a note, and gives it if there was one. */
  Optional<NoteDraft> take(long id) throws SQLException {
    Optional<NoteDraft> note = find(id);
    long category = sql.number("DELETE FROM notes WHERE id = ? RETURNING category", id);
    sql.run("DELETE FROM search WHERE rowid = ?", id);
    sql.run("UPDATE categories SET size = size - 1 WHERE id = ?", category);
    sql.run("DELETE FROM categories WHERE id = ? AND size = 0", category);
    return note;
  }

  NoteDraft get(long id) throws SQLException {
    return find(id).orElseThrow(() -> new SQLException("note " + id + " is indexed but missing"));
  }

  List<NoteDraft> all() throws SQLException {
    return drafts(SELECT + " ORDER BY notes.id");
  }

  List<Long> newest(long category, int limit) throws SQLException {
    return category == ANY_CATEGORY
        ? sql.numbers("SELECT id FROM notes ORDER BY id DESC LIMIT ?", limit)
        : sql.numbers(
            "SELECT id FROM notes WHERE category = ? ORDER BY id DESC LIMIT ?", category, limit);
  }

  List<String> categories(int limit) throws SQLException {
    return sql.list(
        "SELECT name FROM categories ORDER BY size DESC, name LIMIT ?",
        row -> row.getString(1),
        limit);
  }

  private Optional<NoteDraft> find(long id) throws SQLException {
    return drafts(SELECT + " WHERE notes.id = ?", id).stream().findFirst();
  }

  private List<NoteDraft> drafts(String statement, Object... values) throws SQLException {
    return sql.list(
        statement,
        row -> new NoteDraft(row.getString(1), row.getString(2), row.getString(3)),
        values);
  }
}
