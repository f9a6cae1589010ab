package dev.iagent.core;

import java.util.function.Consumer;

/** For calling a tool as a model would, with nobody to ask and nobody to see its events. */
public final class Unwatched {
  private Unwatched() {}

  public static CallContext context(Consumer<String> output, Cancellation cancellation) {
    return new CallContext(output, new RunContext(event -> {}, Person.NOBODY, cancellation), false);
  }
}
