package dev.iagent.model.http;

import dev.iagent.util.Texts;
import java.io.IOException;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/**
 * Reads server-sent events. OkHttp's own reader has no size limit, drops a last event that lacks
 * its blank line, and cannot take the plain JSON with which some servers answer instead.
 */
final class EventStream {
  private static final int MEGABYTE = 1 << 20;
  private static final int MAX_EVENT_SIZE = 8 * MEGABYTE;
  private static final int MAX_STREAM_SIZE = 64 * MEGABYTE;

  /** The name given to text that is no event at all. It comes last. */
  static final String PLAIN = "plain text";

  record Item(String name, String data) {}

  private final BufferedSource source;
  private final StringBuilder plain = new StringBuilder();
  private long bytesRead;
  private boolean hadEvents;

  EventStream(BufferedSource source) {
    this.source = source;
  }

  /** Null at the end of the stream. */
  @Nullable Item next() throws IOException {
    String name = "";
    var data = new StringBuilder();
    for (String line = readLine(); line != null; line = readLine()) {
      if (line.isBlank()) {
        if (!data.isEmpty()) {
          break;
        }
        name = "";
      } else if (line.startsWith("data:")) {
        append(data, line.substring("data:".length()));
      } else if (line.startsWith("event:")) {
        name = line.substring("event:".length()).strip();
      } else if (!line.startsWith(":") && !line.startsWith("id:") && !line.startsWith("retry:")) {
        append(plain, line);
      }
    }
    if (!data.isEmpty()) {
      hadEvents = true;
      return new Item(name, data.toString().strip());
    }
    String rest = plain.toString().strip();
    plain.setLength(0);
    // After events, anything but JSON is what is left of a line that was cut.
    return rest.isEmpty() || (hadEvents && !rest.startsWith("{")) ? null : new Item(PLAIN, rest);
  }

  private @Nullable String readLine() throws IOException {
    long end = source.indexOf((byte) '\n', 0, MAX_EVENT_SIZE);
    long length = end >= 0 ? end + 1 : source.getBuffer().size();
    checkEventSize(length);
    bytesRead += length;
    if (bytesRead > MAX_STREAM_SIZE) {
      throw Failures.tooLarge("{0} MB", MAX_STREAM_SIZE / MEGABYTE);
    }
    String line = source.readUtf8Line();
    return line == null ? null : Texts.withoutBom(line);
  }

  private static void append(StringBuilder event, String line) {
    checkEventSize((long) event.length() + line.length());
    event.append(line).append('\n');
  }

  private static void checkEventSize(long size) {
    if (size >= MAX_EVENT_SIZE) {
      throw Failures.tooLarge("{0} MB in one event", MAX_EVENT_SIZE / MEGABYTE);
    }
  }
}
