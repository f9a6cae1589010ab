package dev.iagent.cli;

import dev.iagent.core.Cancellation;
import dev.iagent.core.CancelledException;
import dev.iagent.core.Person;
import java.time.Duration;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;

/** The person at the terminal. Their answers join no history. */
record TerminalPerson(Terminal terminal, TextScreen screen, Cancellation cancellation)
    implements Person {
  // The trace spaces out its redraws, and the question is about what the next one brings.
  private static final Duration NEXT_REDRAW = Duration.ofMillis(300);

  @Override
  public boolean isPresent() {
    return true;
  }

  @Override
  public synchronized String ask(String prompt, Echo echo) {
    cancellation.sleep(NEXT_REDRAW);
    LineReader reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .build();
    Character mask = echo == Echo.HIDDEN ? Character.valueOf('*') : null;
    // To JLine, a lone % in a prompt starts a pattern.
    String literal = TextScreen.harmless(prompt).replace("%", "%%");
    try {
      return screen.whileAsking(() -> reader.readLine(literal, mask));
    } catch (UserInterruptException | EndOfFileException e) {
      cancellation.cancel();
      throw new CancelledException();
    }
  }
}
