package dev.iagent.util;

/** The user interrupted the cell. */
public final class CancelledException extends IagentException {
  public CancelledException() {
    super("The cell was interrupted.", "Run it again, or go on with the next one.");
  }

  public CancelledException(Text problem, Text remedy) {
    super(problem, remedy);
  }
}
