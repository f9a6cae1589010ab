package dev.iagent.workspace.process;

import java.io.IOException;
import java.io.InputStream;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;

/** A long-lived process to talk to, such as an interpreter. What it starts ends when it does. */
public record Child(ProcessTree tree, BooleanSupplier current) {
  /** Writes a line to it. If it has died, whoever reads its output will see that. */
  public void send(String line) {
    try {
      tree.send(line + "\n");
    } catch (IOException e) {
      // The pipe is closed.
    }
  }

  public InputStream output() {
    return tree.supervisor().getInputStream();
  }

  public InputStream errors() {
    return tree.supervisor().getErrorStream();
  }

  public boolean isAlive() {
    return !tree.isGone();
  }

  /** Empty while it lives; 127 if the program was not found. */
  public OptionalInt exitCode() {
    return isAlive() ? OptionalInt.empty() : OptionalInt.of(tree.supervisor().exitValue());
  }

  /** Whether the confinement that it was started under is still the one that is asked for. */
  public boolean isCurrent() {
    return current.getAsBoolean();
  }

  /** Ends it and all that it started. What it has written can still be read. */
  public void end() {
    tree.end();
  }
}
