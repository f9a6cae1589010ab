package dev.iagent.runtime;

import dev.iagent.core.Event;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** What the kernel writes to its standard error. It holds no text of tasks, replies or results. */
final class Diagnostics {
  private static final Logger LOG = Logger.getLogger("dev.iagent");
  private static final Map<String, Level> LEVELS =
      Map.of("error", Level.SEVERE, "warn", Level.WARNING, "info", Level.INFO, "debug", Level.FINE);

  static {
    // Our own level decides; the console's would drop everything below INFO.
    Stream.of(Logger.getLogger("").getHandlers()).forEach(handler -> handler.setLevel(Level.ALL));
  }

  private Diagnostics() {}

  static void setLevel(String name) {
    LOG.setLevel(LEVELS.get(name));
  }

  static void log(Event event) {
    if (event instanceof Event.Replied replied) {
      LOG.info(() -> "Replied in " + replied.took().toMillis() + " ms: " + replied.reply().usage());
    } else if (event instanceof Event.CallFinished finished) {
      LOG.fine(() -> "Ran " + finished.call().name() + " in " + finished.took().toMillis() + " ms");
    }
  }
}
