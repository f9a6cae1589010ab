package dev.iagent.core;

import java.util.function.Consumer;

/**
 * What a running tool can reach.
 *
 * @param output takes text to show while the tool is still running
 * @param byUser whether the user typed the call, rather than a model asking for it
 */
public record CallContext(Consumer<String> output, RunContext run, boolean byUser) {

  public Person person() {
    return run.person();
  }

  public Cancellation cancellation() {
    return run.cancellation();
  }
}
