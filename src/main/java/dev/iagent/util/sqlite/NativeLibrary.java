package dev.iagent.util.sqlite;

import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.TemporaryNames;
import dev.iagent.util.Text;
import java.nio.file.Path;
import org.sqlite.SQLiteJDBCLoader;

/** Unpacks the driver's library, where a later kernel can sweep it up after a kill. */
final class NativeLibrary {
  private static final String PLACE = "org.sqlite.tmpdir";

  private NativeLibrary() {}

  static synchronized void load() {
    if (System.getProperty(PLACE) == null) {
      Path folder =
          Io.get(Text.of("make a temporary folder"), () -> TemporaryNames.newFolder("sqlite"));
      folder.toFile().deleteOnExit();
      System.setProperty(PLACE, folder.toString());
    }
    // Left to the first connection, one failure would be remembered until the kernel ends.
    try {
      SQLiteJDBCLoader.initialize();
    } catch (Exception e) {
      throw new IagentException(
          "Could not unpack and load SQLite in {0}.",
          "Check that the folder has free space, and that programs may run from it.",
          System.getProperty(PLACE));
    }
  }
}
