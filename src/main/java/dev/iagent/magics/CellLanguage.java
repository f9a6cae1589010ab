package dev.iagent.magics;

import dev.iagent.core.Cancellation;
import dev.iagent.core.IagentException;
import dev.iagent.core.Person;
import dev.iagent.render.Output;
import dev.iagent.render.Screen;
import java.util.Optional;

/** All that a front end asks of iagent. Calls come one at a time, except for {@link #close}. */
public interface CellLanguage extends AutoCloseable {
  /**
   * Runs a cell.
   *
   * @throws IagentException if the cell is an error
   */
  void run(Cell cell, Screen screen, Person person, Cancellation cancellation);

  /** Completes the word before {@code cursor}, a UTF-16 offset. */
  Completions complete(String code, int cursor);

  /** Explains the magic or tool at {@code cursor}, a UTF-16 offset. */
  Optional<Output> inspect(String code, int cursor);

  /** Whether a console should run this now, rather than wait for another line. */
  boolean isComplete(String code);

  /** Ends whatever the cells started. */
  @Override
  void close();
}
