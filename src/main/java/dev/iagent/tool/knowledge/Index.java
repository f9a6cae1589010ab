package dev.iagent.tool.knowledge;

import dev.iagent.tool.knowledge.Fusion.Scored;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.util.Vectors;
import dev.iagent.util.sqlite.Database;
import dev.iagent.util.sqlite.Prose;
import dev.iagent.util.sqlite.SearchText;
import dev.iagent.util.sqlite.Sql;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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
  private static final Database.Format FORMAT =
      new Database.Format(Text.of("indexed documents"), APPLICATION_ID, SCHEMA, List.of(VECTORS));
  private static final int CANDIDATES = 100;

  /** A passage, as it is embedded. */
  record Unembedded(long id, String text) {}

  private final Path stateFolder;
  private final Cancellation cancellation;
  private final Database database;

  Index(Path stateFolder, Cancellation cancellation) {
    this.stateFolder = stateFolder;
    this.cancellation = cancellation;
    this.database = new Database(stateFolder, FILE_NAME, FORMAT);
  }

  List<IndexedDocument> documents() {
    Path root = workspace().root();
    Sql.Row<IndexedDocument> document =
        row -> {
          var source = new Source(FileNames.resolve(root, row.getString(2)), row.getString(3));
          return new IndexedDocument(row.getLong(1), source, row.getString(4), row.getInt(5));
        };
    String all = "SELECT id, path, name, stamp, passages FROM documents ORDER BY name";
    return read(sql -> sql.list(all, document));
  }

  void put(Source file, String stamp, List<Passage> passages) {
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

  /**
   * The file is deleted with the last document, since its presence means that there is an index.
   */
  void remove(Collection<IndexedDocument> documents) {
    Database.Work<Long> countOfRest =
        sql -> {
          for (IndexedDocument document : documents) {
            cancellation.throwIfCancelled();
            delete(sql, document.id());
          }
          return sql.number("SELECT count(*) FROM documents");
        };
    if (!documents.isEmpty() && database.write(cancellation, countOfRest) == 0) {
      Path file = stateFolder.resolve(FILE_NAME);
      Io.run(Text.of("delete the empty index"), () -> Files.deleteIfExists(file));
    }
  }

  /**
   * The best passages, each under its source. {@code meaning} is the question's vector. If it is
   * null, only words are matched.
   */
  List<String> search(String question, float @Nullable [] meaning, int limit) {
    Optional<String> match = Prose.match(question);
    if (match.isEmpty() && meaning == null) {
      throw new IagentException("The query has no words.", "Give a question or some keywords.");
    }
    return read(
        sql -> {
          List<Scored> best =
              match.isEmpty()
                  ? List.of()
                  : byWords(sql, match.get(), meaning == null ? limit : CANDIDATES);
          if (meaning != null) {
            best = Fusion.best(best, byMeaning(sql, Vectors.compact(meaning)), limit);
          }
          List<String> found = new ArrayList<>();
          for (Scored each : best) {
            found.addAll(cited(sql, each.passage()));
          }
          return found;
        });
  }

  /** The passages that have no vector of a model's, or with {@code all} every one. */
  List<Unembedded> toEmbed(String model, boolean all) {
    String every = "SELECT id, heading, text FROM passages";
    String lacking = every + " WHERE id NOT IN (SELECT passage FROM vectors WHERE model = ?)";
    Sql.Row<Unembedded> passage =
        row -> new Unembedded(row.getLong(1), (row.getString(2) + "\n" + row.getString(3)).strip());
    return read(
        sql ->
            all || !hasVectors(sql) ? sql.list(every, passage) : sql.list(lacking, passage, model));
  }

  void putVectors(String model, List<Unembedded> passages, List<float[]> vectors) {
    String put = "INSERT OR REPLACE INTO vectors SELECT id, ?, ? FROM passages WHERE id = ?";
    database.write(
        cancellation,
        sql -> {
          for (int i = 0; i < passages.size(); i++) {
            sql.run(put, model, Vectors.compact(vectors.get(i)), passages.get(i).id());
          }
          return passages.size();
        });
  }

  private <T> List<T> read(Database.Work<List<T>> work) {
    return database.read(cancellation, List.of(), work);
  }

  private static List<Scored> byWords(Sql sql, String match, int limit) throws SQLException {
    return sql.list(
        "SELECT passages.id, -best.rank FROM"
            + " (SELECT rowid, rank FROM search WHERE search MATCH ? ORDER BY rank LIMIT ?) best"
            + " JOIN passages ON passages.id = best.rowid"
            + " JOIN documents ON documents.id = document ORDER BY best.rank, name, passages.id",
        row -> new Scored(row.getLong(1), row.getDouble(2)),
        match,
        limit);
  }

  private static List<Scored> byMeaning(Sql sql, byte[] wanted) throws SQLException {
    return sql.list(
        "SELECT passage, vector FROM vectors",
        row -> new Scored(row.getLong(1), Vectors.cosine(wanted, row.getBytes(2))));
  }

  private static List<String> cited(Sql sql, long passage) throws SQLException {
    return sql.list(
        "SELECT place, heading, text, name FROM passages JOIN documents ON documents.id = document WHERE passages.id = ?",
        row ->
            new Passage(row.getString(1), row.getString(2), row.getString(3))
                .cited(row.getString(4)),
        passage);
  }

  private static boolean hasVectors(Sql sql) throws SQLException {
    return sql.number("PRAGMA user_version") > 1;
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
    String title = Prose.indexed(fileName.replaceFirst("\\.\\w+$", "") + " " + passage.heading());
    String body = Prose.indexed(passage.text());
    sql.run("INSERT INTO search (rowid, title, body) VALUES (?, ?, ?)", id, title, body);
  }

  private static void delete(Sql sql, long document) throws SQLException {
    sql.run(
        "DELETE FROM search WHERE rowid IN (SELECT id FROM passages WHERE document = ?)", document);
    sql.run("DELETE FROM passages WHERE document = ?", document);
    sql.run("DELETE FROM documents WHERE id = ?", document);
  }

  // Paths are stored relative to this, so that the index survives a move of the whole folder.
  private Workspace workspace() {
    return Workspace.at(stateFolder.resolve("..").normalize());
  }
}
