package dev.iagent.front.cli;

import java.util.Optional;

/** Where a chat's cells come from. */
interface CellSource {
  /** The next whole cell; empty at the end of the input. */
  Optional<String> next();

  /** Hears that a cell has run, by when any key in it is known to be one. */
  default void ran(String cell) {}
}
