package dev.iagent.tool.files;

import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/**
 * A file's text in two forms.
 *
 * @param saved as it is on disk
 * @param plain as a model reads and writes it: no byte order mark, and every line ended by LF
 */
record EditableText(String saved, String plain) {

  static EditableText of(String saved) {
    return new EditableText(saved, plain(saved));
  }

  static String plain(String text) {
    return Texts.withoutBom(text).replace("\r\n", "\n").replace('\r', '\n');
  }

  /** The number of the line that holds a place in the plain text. */
  long lineAt(int place) {
    return 1 + plain.chars().limit(place).filter(c -> c == '\n').count();
  }

  /** Walks forward through the saved text, steered by places in the plain text. */
  final class Cursor {
    private int plainPlace;
    private int savedPlace = saved.startsWith("\uFEFF") ? 1 : 0;
    private String lineEnd = "\n";
    private int lineEndPlace = -1;

    /** Returns the matching place in the saved text. */
    int moveTo(int place) {
      for (; plainPlace < place; plainPlace++) {
        int width = saved.startsWith("\r\n", savedPlace) ? 2 : 1;
        if (plain.charAt(plainPlace) == '\n') {
          lineEnd = saved.substring(savedPlace, savedPlace + width);
        }
        savedPlace += width;
      }
      return savedPlace;
    }

    /** How the current line ends, or for an unended last line, how the one before does. */
    String lineEnd() {
      if (lineEndPlace < savedPlace) {
        lineEndPlace = savedPlace;
        while (lineEndPlace < saved.length() && "\r\n".indexOf(saved.charAt(lineEndPlace)) < 0) {
          lineEndPlace++;
        }
      }
      if (lineEndPlace == saved.length()) {
        return lineEnd;
      }
      return saved.startsWith("\r\n", lineEndPlace)
          ? "\r\n"
          : saved.substring(lineEndPlace, lineEndPlace + 1);
    }
  }

  /** Left to itself, Java would save half of an emoji as a question mark. */
  static byte[] encode(String text, Charset charset) {
    if (!StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
      throw new IagentException(
          "The text holds half of a Unicode surrogate pair.", "Write the whole character.");
    }
    if (!charset.newEncoder().canEncode(text)) {
      throw new IagentException(
          "The file is in {0}, which lacks a character of the new text.",
          "Leave that out, or convert the file to UTF-8 first.", charset);
    }
    return text.getBytes(charset);
  }
}
