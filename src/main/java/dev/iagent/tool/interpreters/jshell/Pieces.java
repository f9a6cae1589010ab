package dev.iagent.tool.interpreters.jshell;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;

/** Cuts a message to the kernel into the lines that {@code Wire} describes. */
public final class Pieces {
  public static final String MARK = "\0\036iagent";
  // POSIX promises that up to 512 bytes are written to a pipe in one piece.
  private static final int LENGTH = 512 - MARK.length() - 2;

  private Pieces() {}

  public static void write(String json, OutputStream out) throws IOException {
    String bytes = new String(json.getBytes(UTF_8), ISO_8859_1);
    for (int start = 0; start < bytes.length(); start += LENGTH) {
      int end = Math.min(bytes.length(), start + LENGTH);
      int place = (start == 0 ? 1 : 0) + (end == bytes.length() ? 2 : 0);
      out.write((MARK + place + bytes.substring(start, end) + "\n").getBytes(ISO_8859_1));
    }
  }
}
