package dev.iagent.workspace.process;

import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.util.Utf8Sink;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The end of what a server has logged, which usually says why it failed. */
public final class Tail implements Consumer<String> {
  private static final int KEPT = 16_000;
  private static final int SHOWN_LINES = 12;
  private static final int SHOWN_PER_LINE = 300;

  private final StringBuilder kept = new StringBuilder();
  private final Secrets secrets;

  public Tail(Secrets secrets) {
    this.secrets = secrets;
  }

  @Override
  public synchronized void accept(String piece) {
    kept.append(piece);
    if (kept.length() > 2 * KEPT) {
      // Masked first, so that the cut leaves no part of a key.
      String masked = secrets.mask(kept.toString());
      kept.replace(0, kept.length(), masked.substring(Math.max(0, masked.length() - KEPT)));
    }
  }

  /** Keeps what a stream holds, until it ends. */
  public void readAll(InputStream stream) {
    try (stream;
        var text = new Utf8Sink(this)) {
      stream.transferTo(text);
    } catch (IOException e) {
      // The server has been ended.
    }
  }

  /** The last lines under a heading, or nothing if it has been silent. */
  public synchronized Text lastWords() {
    List<String> lines =
        secrets.mask(kept.toString()).lines().filter(line -> !line.isBlank()).toList();
    String last =
        lines.stream()
            .skip(Math.max(0, lines.size() - SHOWN_LINES))
            .map(line -> Texts.cutEnd(line, SHOWN_PER_LINE))
            .collect(Collectors.joining("\n"));
    return last.isEmpty() ? Text.NONE : Text.of("\nIts last words:\n{0}", last);
  }
}
