package dev.iagent.front.cli;

import dev.iagent.cell.render.Output;
import dev.iagent.cell.render.Screen;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jline.terminal.Terminal;
import org.jline.utils.AttributedString;
import org.jline.utils.InfoCmp.Capability;
import org.jspecify.annotations.Nullable;

/**
 * Prints outputs as text. On a terminal, the end of an unfinished output is drawn below the rest
 * and wiped at each change, which is how a reply streams.
 */
final class TextScreen implements Screen {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

  private final PrintWriter out;
  private final @Nullable Terminal terminal;
  private @Nullable Draft latest;
  private int rowsToWipe;
  private boolean asking;

  /** A screen that prints each output once, when it is finished. */
  TextScreen(OutputStream stream) {
    this.out = new PrintWriter(stream, false, StandardCharsets.UTF_8);
    this.terminal = null;
  }

  TextScreen(Terminal terminal) {
    this.out = terminal.writer();
    this.terminal = terminal.getStringCapability(Capability.clr_eos) == null ? null : terminal;
  }

  /** Replaces control characters, which a terminal would act on. */
  static String harmless(String text) {
    return CONTROL.matcher(text.replace("\r\n", "\n")).replaceAll("\uFFFD");
  }

  @Override
  public synchronized void show(Output output) {
    print(lines(output));
  }

  @Override
  public synchronized Live open(Output first) {
    var draft = new Draft();
    draft.update(first);
    return draft;
  }

  /** Prints all of the unfinished output, which a question is about, and holds still meanwhile. */
  String whileAsking(Supplier<String> question) {
    synchronized (this) {
      asking = true;
      if (latest != null) {
        latest.printRest();
      }
    }
    try {
      return question.get();
    } finally {
      synchronized (this) {
        asking = false;
      }
    }
  }

  private void print(List<String> lines) {
    wipe();
    lines.forEach(out::println);
    out.flush();
  }

  // No more than fits, as the cursor cannot go back to rows that have scrolled away.
  private void sketch(List<String> lines) {
    if (terminal == null || asking || terminal.getWidth() < 3) {
      return;
    }
    int width = terminal.getWidth() - 1;
    int height = Math.max(1, terminal.getHeight() - 2);
    List<String> rows =
        last(height, lines).stream()
            .map(line -> new AttributedString(line.replace("\t", "    ")))
            .flatMap(line -> line.columnSplitLength(width).stream())
            .map(AttributedString::toString)
            .toList();
    List<String> shown = last(height, rows);
    print(shown);
    rowsToWipe = shown.size();
  }

  private void wipe() {
    if (terminal != null && rowsToWipe > 0) {
      terminal.puts(Capability.carriage_return);
      for (; rowsToWipe > 0; rowsToWipe--) {
        terminal.puts(Capability.cursor_up);
      }
      terminal.puts(Capability.clr_eos);
    }
  }

  private static List<String> last(int count, List<String> all) {
    return all.subList(Math.max(0, all.size() - count), all.size());
  }

  private static List<String> lines(Output output) {
    return harmless(output.text()).lines().toList();
  }

  private final class Draft implements Live {
    private List<String> lines = List.of();
    private List<String> printed = List.of();

    @Override
    public void update(Output output) {
      synchronized (TextScreen.this) {
        latest = this;
        lines = lines(output);
        sketch(rest());
      }
    }

    @Override
    public void close(Output last) {
      synchronized (TextScreen.this) {
        latest = null;
        lines = lines(last);
        printRest();
      }
    }

    void printRest() {
      print(rest());
      printed = lines;
    }

    private List<String> rest() {
      int same = Arrays.mismatch(printed.toArray(), lines.toArray());
      return same < 0 ? List.of() : lines.subList(same, lines.size());
    }
  }
}
