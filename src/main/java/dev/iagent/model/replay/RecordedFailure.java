package dev.iagent.model.replay;

import dev.iagent.util.IagentException;

/** The request failed in the same way when it was recorded, so this is no miss. */
public final class RecordedFailure extends IagentException {
  RecordedFailure(String message) {
    super(message, "");
  }
}
