package dev.iagent.front.cli;

import dev.iagent.agent.Person;
import dev.iagent.agent.RunReport;
import dev.iagent.cell.CellRunner;
import dev.iagent.cell.render.Screen;
import dev.iagent.util.Cancellation;
import dev.iagent.util.CancelledException;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.TerminalBuilder.SystemOutput;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;

/** The standard streams as a front end: a screen, a stop button and, on a terminal, a person. */
final class Console {
  private static final long SECONDS_TO_STOP = 3;

  private final @Nullable Terminal terminal;
  private final TextScreen screen;
  private final Semaphore idle = new Semaphore(1);
  private volatile @Nullable Cancellation running;

  /** Work that can be watched, answered and stopped. */
  interface Work {
    RunReport run(Screen screen, Person person, Cancellation cancellation);
  }

  /** A console that draws on {@code output}, and closes the notebook however the JVM exits. */
  Console(SystemStream output, CellRunner notebook, Voice voice) {
    terminal = terminalOn(output);
    if (terminal == null) {
      screen = new TextScreen(output == SystemStream.Output ? System.out : System.err);
      Signals.register("INT", this::interrupt);
    } else {
      screen = new TextScreen(terminal);
      terminal.handle(Terminal.Signal.INT, signal -> interrupt());
    }
    Runtime.getRuntime().addShutdownHook(new Thread(() -> shutDown(notebook, voice)));
  }

  /** Empty if the input or the output is a pipe or a file. */
  Optional<Terminal> terminal() {
    return Optional.ofNullable(terminal);
  }

  RunReport run(Work work) {
    var cancellation = new Cancellation();
    Person person =
        terminal == null ? Person.NOBODY : new TerminalPerson(terminal, screen, cancellation);
    idle.acquireUninterruptibly();
    running = cancellation;
    try {
      return work.run(screen, person, cancellation);
    } finally {
      running = null;
      idle.release();
    }
  }

  private void interrupt() {
    Cancellation task = running;
    if (task != null) {
      task.interrupt();
    } else if (terminal == null) {
      System.exit(ExitCode.INTERRUPTED);
    }
  }

  // The semaphore is never released, so that no other task starts.
  private void shutDown(CellRunner notebook, Voice voice) {
    Optional.ofNullable(running).ifPresent(Cancellation::cancel);
    try (notebook) {
      if (!idle.tryAcquire(SECONDS_TO_STOP, TimeUnit.SECONDS)) {
        voice.warn(Text.of("The task did not stop in time."));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static @Nullable Terminal terminalOn(SystemStream output) {
    TerminalBuilder builder =
        TerminalBuilder.builder()
            .system(true)
            .systemOutput(output == SystemStream.Output ? SystemOutput.SysOut : SystemOutput.SysErr)
            .encoding(StandardCharsets.UTF_8)
            .stdinEncoding(StandardCharsets.UTF_8)
            .stdoutEncoding(StandardCharsets.UTF_8)
            .stderrEncoding(StandardCharsets.UTF_8);
    Optional<TerminalProvider> provider =
        builder.getProviders(null, new IllegalStateException()).stream()
            .findFirst()
            .filter(it -> it.isSystemStream(SystemStream.Input) && it.isSystemStream(output));
    return provider.isPresent() ? Io.get(Text.of("use the terminal"), builder::build) : null;
  }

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
    public synchronized String ask(Text prompt, Echo echo) {
      cancellation.sleep(NEXT_REDRAW);
      LineReader reader =
          LineReaderBuilder.builder()
              .terminal(terminal)
              .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
              .build();
      Character mask = echo == Echo.HIDDEN ? Character.valueOf('*') : null;
      // To JLine, a lone % in a prompt starts a pattern.
      String literal = TextScreen.harmless(prompt.toString()).replace("%", "%%");
      try {
        return screen.whileAsking(() -> reader.readLine(literal, mask));
      } catch (UserInterruptException | EndOfFileException e) {
        cancellation.cancel();
        throw new CancelledException();
      }
    }
  }
}
