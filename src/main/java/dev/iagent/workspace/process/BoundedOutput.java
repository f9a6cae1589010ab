package dev.iagent.workspace.process;

import dev.iagent.core.Texts;
import java.util.function.Consumer;

/** Keeps the start and the end of any amount of text in memory, and the whole in a file. */
final class BoundedOutput implements Consumer<String> {
  private static final int EACH_END = 8_000;

  private final StringBuilder kept = new StringBuilder();
  private final OutputFile whole;
  private int headLength;
  private long cut;

  BoundedOutput(OutputFile whole) {
    this.whole = whole;
  }

  @Override
  public void accept(String piece) {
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

  String text() {
    if (cut == 0) {
      return kept.toString();
    }
    String marker =
        "\n[… " + Texts.count(cut, "character") + " cut; " + whole.whereabouts() + " …]\n";
    return kept.substring(0, headLength) + marker + kept.substring(headLength);
  }

  private int characterStart(int index) {
    return Character.isLowSurrogate(kept.charAt(index)) ? index - 1 : index;
  }
}
