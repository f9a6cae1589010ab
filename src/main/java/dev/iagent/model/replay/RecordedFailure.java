package dev.iagent.model.replay;

import dev.iagent.util.IagentException;
import dev.iagent.util.Text;

/** The request failed in the same way when it was recorded, so this is no miss. */
public final class RecordedFailure extends IagentException {
  RecordedFailure(String message) {
    super(Text.verbatim(message), Text.NONE);
  }
}
