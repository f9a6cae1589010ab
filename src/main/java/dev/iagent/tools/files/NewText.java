package dev.iagent.tools.files;

import dev.iagent.core.IagentException;
import dev.iagent.core.Secrets;
import java.nio.charset.Charset;

/** Checks on text that is about to be saved. */
final class NewText {
  private NewText() {}

  /** Left to itself, Java would save half of an emoji as a question mark. */
  static byte[] encode(String text, Charset charset) {
    if (!charset.newEncoder().canEncode(text)) {
      throw new IagentException(
          "The text holds half of a Unicode surrogate pair.", "Write the whole character.");
    }
    return text.getBytes(charset);
  }

  /** A model that was shown a masked key must not save the mask over the key. */
  static void refuseMask(String text, String name) {
    if (text.contains(Secrets.MASK)) {
      throw new IagentException(
          Secrets.MASK + " stands for a key, which would be lost from " + name + ".",
          "Use edit_file on the text around it.");
    }
  }
}
