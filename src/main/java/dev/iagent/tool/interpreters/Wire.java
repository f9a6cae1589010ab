package dev.iagent.tool.interpreters;

import static dev.iagent.tool.interpreters.jshell.Pieces.MARK;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/**
 * How an interpreter's messages travel amid what its code prints, so that the two stay in order. A
 * message is JSON, cut into lines that are short enough to be written at one stroke. Each line has
 * a mark, a digit, and a piece. The digit's first bit says that the piece starts a message, and its
 * second that it ends one.
 */
final class Wire {
  private static final int MAX_LINE = 8_192;
  private static final int MAX_MESSAGE = 70_000_000;

  private final OutputStream printed;
  private final Consumer<JsonNode> messages;
  private final ByteArrayOutputStream message = new ByteArrayOutputStream();
  // One character a byte.
  private String held = "";

  Wire(OutputStream printed, Consumer<JsonNode> messages) {
    this.printed = printed;
    this.messages = messages;
  }

  /** Takes the next bytes, and passes on all that is now whole. Says if they end in print. */
  boolean read(byte[] bytes, int length) throws IOException {
    String text = held + new String(bytes, 0, length, StandardCharsets.ISO_8859_1);
    int done = 0;
    for (int at = text.indexOf(0); at >= 0; at = text.indexOf(0, Math.max(done, at + 1))) {
      if (text.regionMatches(at, MARK, 0, Math.min(MARK.length(), text.length() - at))) {
        int end = text.indexOf('\n', at);
        if (end < 0 && text.length() - at < MAX_LINE) {
          copy(text.substring(done, at), printed);
          held = text.substring(at);
          return false;
        }
        if (end > at + MARK.length()) {
          copy(text.substring(done, at), printed);
          addPiece(text.substring(at + MARK.length(), end));
          done = end + 1;
        }
      }
    }
    copy(text.substring(done), printed);
    held = "";
    return done < text.length();
  }

  private void addPiece(String line) throws IOException {
    int place = line.charAt(0) - '0';
    // An interrupt may have cut the message before this one short.
    if ((place & 1) != 0 || message.size() > MAX_MESSAGE) {
      message.reset();
    }
    copy(line.substring(1), message);
    if ((place & 2) != 0) {
      Json.parseObject(message.toString(StandardCharsets.UTF_8)).ifPresent(messages);
    }
  }

  private static void copy(String bytes, OutputStream out) throws IOException {
    if (!bytes.isEmpty()) {
      out.write(bytes.getBytes(StandardCharsets.ISO_8859_1));
    }
  }
}
