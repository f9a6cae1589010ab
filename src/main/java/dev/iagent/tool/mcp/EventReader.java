package dev.iagent.tool.mcp;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import okio.Buffer;
import okio.BufferedSource;

/** Reads one stream of server-sent events, which may go on over several connections. */
final class EventReader {
  private final Consumer<String> receiver;
  private String lastId = "";
  private Duration pause = Duration.ofSeconds(1);

  EventReader(Consumer<String> receiver) {
    this.receiver = receiver;
  }

  Optional<String> lastId() {
    return Optional.of(lastId).filter(id -> !id.isEmpty());
  }

  /** How long to wait before the next connection. */
  Duration pause() {
    return pause;
  }

  void read(BufferedSource source) throws IOException {
    var data = new Buffer();
    String id = lastId;
    for (String line; (line = Connection.readLine(source, data.size())) != null; ) {
      String value = line.substring(line.indexOf(':') + 1).strip();
      if (line.isEmpty()) {
        lastId = id; // Only now, so that an event which was cut off is sent again.
        receiver.accept(data.readUtf8());
      } else if (line.startsWith("data:")) {
        data.writeUtf8(value).writeByte('\n');
      } else if (line.startsWith("id:")) {
        id = value;
      } else if (line.startsWith("retry:") && value.matches("\\d{1,9}")) {
        pause = Duration.ofMillis(Long.parseLong(value));
      }
    }
    receiver.accept(data.readUtf8()); // Some servers leave out the last blank line.
  }
}
