package dev.iagent.tool.knowledge;

import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Vectors;
import dev.iagent.util.sqlite.Database;
import dev.iagent.util.sqlite.Prose;
import dev.iagent.util.sqlite.SearchText;
import dev.iagent.util.sqlite.Sql;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The store of passages. Each document is written whole or not at all. */
final class Index {
  static final String FILE_NAME = "knowledge.db";
  private static final int APPLICATION_ID = 0x69614b6e; // "iaKn"
  private static final List<String> SCHEMA =
      List.of(
          "CREATE TABLE documents (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE,"
              + " name TEXT NOT NULL, stamp TEXT NOT NULL, passages INTEGER NOT NULL)",
          "CREATE TABLE passages (id INTEGER PRIMARY KEY, document INTEGER NOT NULL,"
              + " place TEXT NOT NULL, heading TEXT NOT NULL, text TEXT NOT NULL)",
          "CREATE INDEX passages_by_document ON passages (document)",
          "CREATE VIRTUAL TABLE search USING fts5(title, body, tokenize = '"
              + SearchText.TOKENIZER
              + "')");

  private static final List<String> VECTORS =
      List.of(
          "CREATE TABLE vectors (passage INTEGER PRIMARY KEY, model TEXT NOT NULL, vector BLOB NOT NULL)",
          "CREATE TRIGGER drop_vector AFTER DELETE ON passages BEGIN DELETE FROM vectors WHERE passage = old.id; END");
  private static final int CANDIDATES = 100;

  /** A passage, as it is embedded. */
  record Text(long id, String text) {}

  /** A passage that a search found. */
  record Hit(String citation, String text) {}

  private final Path stateFolder;
  private final Database database;

  Index(Path stateFolder) {
    this.stateFolder = stateFolder;
    this.database =
        new Database(
            stateFolder,
            FILE_NAME,
            new Database.Format("indexed documents", APPLICATION_ID, SCHEMA, List.of(VECTORS)));
  }

  List<IndexedDocument> documents(Cancellation cancellation) {
    Path root = workspace().root();
    Sql.Row<IndexedDocument> document =
        row -> {
          var source = new Source(FileNames.resolve(root, row.getString(2)), row.getString(3));
          return new IndexedDocument(row.getLong(1), source, row.getString(4), row.getInt(5));
        };
    return database.read(
        cancellation,
        List.of(),
        sql ->
            sql.list(
                "SELECT id, path, name, stamp, passages FROM documents ORDER BY name", document));
  }

  void put(Source file, String stamp, List<Passage> passages, Cancellation cancellation) {
    String path = workspace().relative(file.path());
    database.write(
        cancellation,
        sql -> {
          delete(sql, sql.number("SELECT id FROM documents WHERE path = ?", path));
          long document =
              sql.number(
                  "INSERT INTO documents (path, name, stamp, passages) VALUES (?, ?, ?, ?) RETURNING id",
                  path,
                  file.name(),
                  stamp,
                  passages.size());
          for (Passage passage : passages) {
            cancellation.throwIfCancelled();
            insert(sql, document, FileNames.name(file.path()), passage);
          }
          return document;
        });
  }

  /** The file goes with the last document, so that its being there says that there is an index. */
  void remove(List<IndexedDocument> documents, Cancellation cancellation) {
    if (documents.isEmpty()) {
      return;
    }
    long left =
        database.write(
            cancellation,
            sql -> {
              for (IndexedDocument document : documents) {
                cancellation.throwIfCancelled();
                delete(sql, document.id());
              }
              return sql.number("SELECT count(*) FROM documents");
            });
    if (left == 0) {
      Io.run("delete the empty index", () -> Files.deleteIfExists(stateFolder.resolve(FILE_NAME)));
    }
  }

  List<Hit> search(String question, int limit, Cancellation cancellation) {
    Optional<String> match = Prose.match(question);
    if (match.isEmpty()) {
      throw new IagentException("The query has no words.", "Give a question or some keywords.");
    }
    return database.read(
        cancellation,
        List.of(),
        sql ->
            sql.list(
                "SELECT name, place, heading, text FROM"
                    + " (SELECT rowid, rank FROM search WHERE search MATCH ? ORDER BY rank LIMIT ?) best"
                    + " JOIN passages ON passages.id = best.rowid"
                    + " JOIN documents ON documents.id = document ORDER BY best.rank, name, passages.id",
                Index::hit,
                match.get(),
                limit));
  }

  /** The passages that have no vector of a model's, or with {@code all} every one. */
  List<Text> toEmbed(String model, boolean all, Cancellation cancellation) {
    return database.read(
        cancellation,
        List.of(),
        sql ->
            sql.list(
                "SELECT id, heading, text FROM passages"
                    + (all || !hasVectors(sql)
                        ? " WHERE ? IS NOT NULL"
                        : " WHERE id NOT IN (SELECT passage FROM vectors WHERE model = ?)"),
                row ->
                    new Text(row.getLong(1), (row.getString(2) + "\n" + row.getString(3)).strip()),
                model));
  }

  void putVectors(
      String model, List<Text> passages, List<float[]> vectors, Cancellation cancellation) {
    database.write(
        cancellation,
        sql -> {
          for (int i = 0; i < passages.size(); i++) {
            sql.run(
                "INSERT OR REPLACE INTO vectors SELECT id, ?, ? FROM passages WHERE id = ?",
                model,
                Vectors.compact(vectors.get(i)),
                passages.get(i).id());
          }
          return passages.size();
        });
  }

  /** The same as {@link #search}, by meaning and by words together. */
  List<Hit> search(String question, float[] meaning, int limit, Cancellation cancellation) {
    byte[] wanted = Vectors.compact(meaning);
    return database.read(
        cancellation,
        List.of(),
        sql -> {
          Optional<String> match = Prose.match(question);
          List<Fusion.Scored> byWords =
              match.isEmpty()
                  ? List.of()
                  : sql.list(
                      "SELECT rowid, -rank FROM search WHERE search MATCH ? ORDER BY rank LIMIT ?",
                      row -> new Fusion.Scored(row.getLong(1), row.getDouble(2)),
                      match.get(),
                      CANDIDATES);
          List<Fusion.Scored> byMeaning =
              sql.list(
                  "SELECT passage, vector FROM vectors",
                  row ->
                      new Fusion.Scored(row.getLong(1), Vectors.cosine(wanted, row.getBytes(2))));
          List<Hit> hits = new ArrayList<>();
          for (long id : Fusion.best(byWords, byMeaning, limit)) {
            hits.addAll(
                sql.list(
                    "SELECT name, place, heading, text FROM passages JOIN documents ON documents.id = document WHERE passages.id = ?",
                    Index::hit,
                    id));
          }
          return hits;
        });
  }

  private static boolean hasVectors(Sql sql) throws SQLException {
    return sql.number("PRAGMA user_version") > 1;
  }

  private static Hit hit(ResultSet row) throws SQLException {
    var passage = new Passage(row.getString(2), row.getString(3), row.getString(4));
    return new Hit(passage.citation(row.getString(1)), passage.text());
  }

  private static void insert(Sql sql, long document, String fileName, Passage passage)
      throws SQLException {
    long id =
        sql.number(
            "INSERT INTO passages (document, place, heading, text) VALUES (?, ?, ?, ?) RETURNING id",
            document,
            passage.place(),
            passage.heading(),
            passage.text());
    String title = fileName.replaceFirst("\\.\\w+$", "") + " " + passage.heading();
    sql.run(
        "INSERT INTO search (rowid, title, body) VALUES (?, ?, ?)",
        id,
        Prose.indexed(title),
        Prose.indexed(passage.text()));
  }

  private static void delete(Sql sql, long document) throws SQLException {
    sql.run(
        "DELETE FROM search WHERE rowid IN (SELECT id FROM passages WHERE document = ?)", document);
    sql.run("DELETE FROM passages WHERE document = ?", document);
    sql.run("DELETE FROM documents WHERE id = ?", document);
  }

  // Paths are kept from here, so that the index survives a move of the whole folder.
  private Workspace workspace() {
    return Workspace.at(stateFolder.resolve("..").normalize());
  }
}
