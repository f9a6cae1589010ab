package dev.iagent.front.cli;

import dev.iagent.cell.CellRunner;
import dev.iagent.util.AtomicFiles;
import dev.iagent.util.Credentials;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jline.reader.Candidate;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal;

/** Cells typed at a terminal, with line editing, history and completion. */
final class TypedCells {
  private final ChatHistory history;
  private final LineReader reader;
  private String last = "";

  TypedCells(Terminal terminal, CellRunner runner, ChatHistory history) {
    this.history = history;
    this.reader =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(new WholeCells(runner))
            .completer((unused, line, candidates) -> candidates.addAll(complete(runner, line)))
            .history(history)
            .variable(LineReader.HISTORY_FILE, history.file().orElse(null))
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "   ...: ")
            .option(LineReader.Option.HISTORY_TIMESTAMPED, false)
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true) // "!" is for bash.
            .option(LineReader.Option.INSERT_TAB, true)
            .build();
  }

  /** The next whole cell; empty at the end of the input. */
  Optional<String> next() {
    history.keep(last); // It has run by now, so any key in it is known to be one.
    try {
      last = reader.readLine("iagent> ");
    } catch (UserInterruptException e) {
      last = "";
    } catch (EndOfFileException e) {
      return Optional.empty();
    }
    return Optional.of(last);
  }

  private static List<Candidate> complete(CellRunner runner, ParsedLine line) {
    return runner.complete(line.line(), line.cursor()).matches().stream()
        .map(word -> new Candidate(word, word, null, null, null, null, !word.matches(".*[/=]")))
        .toList();
  }

  /** Has Enter start a new line while the cell is unfinished. Quotes and escapes mean nothing. */
  private static final class WholeCells extends DefaultParser {
    private final CellRunner runner;

    WholeCells(CellRunner runner) {
      this.runner = runner;
      setQuoteChars(new char[0]);
      setEscapeChars(new char[0]);
    }

    @Override
    public ParsedLine parse(String code, int cursor, ParseContext context) {
      if (context == ParseContext.ACCEPT_LINE && !runner.isComplete(code)) {
        throw new EOFError(-1, -1, "The cell goes on.");
      }
      return super.parse(code, cursor, context);
    }
  }

  /** The cells behind the up arrow, kept from chat to chat, except any that may hold a key. */
  static final class ChatHistory extends DefaultHistory {

    private final Path home;
    private final Voice voice;

    ChatHistory(Path home, Voice voice) {
      this.home = home;
      this.voice = voice;
    }

    /** The file, which only its owner can read; empty, with a warning, if it cannot be made. */
    Optional<Path> file() {
      Path file = home.resolve("chat-history");
      try {
        if (!Files.exists(file)) {
          AtomicFiles.writePrivately(file, new byte[0]);
        }
        return Optional.of(file);
      } catch (IOException e) {
        voice.complain(IagentException.couldNot(Text.of("keep a history in {0}", home), e));
        return Optional.empty();
      }
    }

    /** Does nothing: JLine calls it before a cell has run, when a key in it is not yet known. */
    @Override
    public void add(Instant time, String line) {}

    void keep(String cell) {
      if (!cell.isBlank() && !voice.secrets().foundIn(cell) && !Credentials.mayHoldKey(cell)) {
        super.add(Instant.now(), cell);
      }
    }
  }
}
