package dev.iagent.grammar;

import dev.iagent.core.IagentException;

/** The cell stops in the middle of something, so that a console should wait for another line. */
public final class UnfinishedException extends IagentException {
  UnfinishedException(String problem, String remedy) {
    super(problem, remedy);
  }
}
