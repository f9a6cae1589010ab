package dev.iagent.util.sqlite;

import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.StateFiles;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.sqlite.BusyHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/**
 * A store's file. Each transaction opens it anew, so a file that was deleted or replaced is never
 * written to unseen. SQLite's default rollback journal is kept, since WAL does not work on NFS.
 */
public final class Database {
  private static final int SMALLEST_DATABASE = 512;
  private static final long MAX_CHECKED_WHOLE_SIZE = 4_000_000;
  private static final Duration LOCK_PATIENCE = Duration.ofSeconds(30);
  private static final Duration LOCK_RETRY = Duration.ofMillis(2);
  private static final String DAMAGED = "{0} is damaged, and was left as it is.";

  /**
   * A kind of store.
   *
   * @param contents what users call all that it holds, in the plural
   * @param schema the statements that make an empty one, of version 1
   * @param upgrades for each later version, those that lead to it. A store is upgraded when it is
   *     first written.
   */
  public record Format(
      Text contents, int applicationId, List<String> schema, List<List<String>> upgrades) {
    int version() {
      return 1 + upgrades.size();
    }
  }

  /** What one transaction does. */
  public interface Work<T> {
    T on(Sql sql) throws SQLException;
  }

  private final Path folder;

  private final Path file;
  private final Format format;
  private volatile boolean checkedWhole;

  public Database(Path folder, String fileName, Format format) {
    this.folder = folder;

    this.file = folder.resolve(fileName);
    this.format = format;
  }

  public boolean exists() {
    return !Files.notExists(file);
  }

  public <T> T read(Cancellation cancellation, T ifEmpty, Work<T> work) {
    refuseLinks();
    if (!exists()) {
      return ifEmpty;
    }
    var config = new SQLiteConfig();
    config.resetOpenMode(SQLiteOpenMode.CREATE);
    return transact(config, "BEGIN", cancellation, sql -> isNew(sql) ? ifEmpty : work.on(sql));
  }

  public <T> T write(Cancellation cancellation, Work<T> work) {
    refuseLinks();
    Io.run(
        Text.of("make {0} for the {1}", folder, format.contents()),
        () -> StateFiles.create(folder));
    return transact(
        new SQLiteConfig(),
        "BEGIN IMMEDIATE",
        cancellation,
        sql -> {
          upgrade(sql);
          return work.on(sql);
        });
  }

  private void refuseLinks() {
    for (String ending : List.of("", "-journal", "-wal", "-shm")) {
      StateFiles.resolve(folder, file.getFileName() + ending);
    }
  }

  /** Brings a store to the latest version. An empty file is one of version 0. */
  private void upgrade(Sql sql) throws SQLException {
    int version = isNew(sql) ? 0 : (int) Math.max(1, sql.number("PRAGMA user_version"));
    for (; version < format.version(); version++) {
      for (String statement : version == 0 ? format.schema() : format.upgrades().get(version - 1)) {
        sql.run(statement);
      }
      sql.run("PRAGMA application_id = " + format.applicationId());
      sql.run("PRAGMA user_version = " + (version + 1));
    }
  }

  // Closing without a commit rolls back.
  private <T> T transact(SQLiteConfig config, String begin, Cancellation stop, Work<T> work) {
    NativeLibrary.load();
    config.setGetGeneratedKeys(false);
    try (Connection connection = config.createConnection("jdbc:sqlite:" + file.toUri())) {
      BusyHandler.setHandler(connection, lockWait(stop));
      var sql = new Sql(connection);
      sql.run(begin);
      T result = work.on(sql);
      sql.run("COMMIT");
      return result;
    } catch (SQLException e) {
      stop.throwIfCancelled();
      throw explain(e);
    }
  }

  /** Whether the file is still empty. Throws if it holds anything but a sound store of ours. */
  private boolean isNew(Sql sql) throws SQLException {
    long owner = sql.number("PRAGMA application_id");
    long size = file.toFile().length();
    if (size == 0) {
      return true;
    }
    if (size < SMALLEST_DATABASE || owner != format.applicationId()) {
      throw unusable("{0} is not a store of iagent's {1}, and was left as it is.");
    }
    if (sql.number("PRAGMA user_version") > format.version()) {
      throw new IagentException(
          "The {0} in {1} were written by a newer iagent.",
          "Upgrade to use them.", format.contents(), file);
    }
    // Reading every page is too slow for a big store, whose damage shows when it is reached.
    if (!checkedWhole && size <= MAX_CHECKED_WHOLE_SIZE) {
      if (!sql.list("PRAGMA quick_check(1)", row -> row.getString(1)).contains("ok")) {
        throw unusable(DAMAGED);
      }
      checkedWhole = true;
    }
    return false;
  }

  private IagentException explain(SQLException e) {
    SQLiteErrorCode code = SQLiteErrorCode.getErrorCode(e.getErrorCode());
    return switch (code) {
      case SQLITE_CORRUPT, SQLITE_NOTADB -> unusable(DAMAGED);
      case SQLITE_BUSY ->
          new IagentException("Another program has locked {0}.", "Close it, and try again.", file);
      default ->
          new IagentException(
              "Could not use the {0} in {1}: {2}.",
              "Check the file, its permissions and the free space.",
              format.contents(),
              file,
              e.getMessage());
    };
  }

  private IagentException unusable(@Template String why) {
    return new IagentException(
        why,
        "Restore it from a backup, or move it away to start with no {1}.",
        file,
        format.contents());
  }

  /**
   * Waits for another kernel's lock. SQLite's own wait backs off until a busy writer starves it.
   */
  private static BusyHandler lockWait(Cancellation cancellation) {
    return new BusyHandler() {
      @Override
      protected int callback(int tries) {
        LockSupport.parkNanos(LOCK_RETRY.toNanos());
        return cancellation.isCancelled() || tries > LOCK_PATIENCE.dividedBy(LOCK_RETRY) ? 0 : 1;
      }
    };
  }
}
