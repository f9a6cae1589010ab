package dev.iagent.workspace.process;

import dev.iagent.util.Secrets;
import dev.iagent.util.Texts;
import java.util.function.Consumer;

/**
 * Takes a process's output, masks keys and passes it on. It keeps the start and the end in memory,
 * and all of a long output in a file.
 */
public final class Capture implements AutoCloseable {
  private static final int EACH_END = 8_000;

  private final OutputFile whole;
  private final Secrets.MaskingStream maskedAgain;
  private final Redraws redraws;
  private final Secrets.MaskingStream masked;
  private final StringBuilder kept = new StringBuilder();
  private int headLength;
  private long cut;

  Capture(OutputFile whole, Secrets secrets, Consumer<String> live) {
    this.whole = whole;
    this.maskedAgain = secrets.masking(this::keep); // A redraw can join the pieces of a key.
    this.redraws = new Redraws(maskedAgain);
    this.masked = secrets.masking(redraws.andThen(live));
  }

  public void append(String text) {
    masked.accept(text);
  }

  /** The output, cut in the middle if long. It is complete once this is closed. */
  public String text() {
    if (cut == 0) {
      return kept.toString();
    }
    String marker =
        "\n[… " + Texts.count(cut, "character") + " cut; " + whole.whereabouts() + " …]\n";
    return kept.substring(0, headLength) + marker + kept.substring(headLength);
  }

  @Override
  public void close() {
    try (whole;
        maskedAgain;
        redraws) {
      masked.close();
    }
  }

  private void keep(String piece) {
    kept.append(piece);
    if (headLength > 0) {
      whole.append(piece);
    } else if (kept.length() > 2 * EACH_END) {
      whole.append(kept);
      headLength = characterStart(EACH_END);
    }
    if (kept.length() > 2 * EACH_END) {
      int tailStart = characterStart(kept.length() - EACH_END);
      cut += kept.codePointCount(headLength, tailStart);
      kept.delete(headLength, tailStart);
    }
  }

  private int characterStart(int index) {
    return Character.isLowSurrogate(kept.charAt(index)) ? index - 1 : index;
  }
}
