package dev.iagent.tool.interpreters;

import dev.iagent.agent.RunContext;
import java.util.function.Consumer;

/** Opens a cell again once it has ended, for the threads that its code left running. */
public interface Sequel {
  Sequel NONE = work -> {};

  /** Gives some work a context under the cell, with nobody to ask. An interrupt cancels it. */
  void run(Consumer<RunContext> work);
}
