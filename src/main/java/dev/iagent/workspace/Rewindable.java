package dev.iagent.workspace;

import dev.iagent.util.Text;
import java.util.Map;
import java.util.function.LongPredicate;

/** State that a task can change and a rewind can take back. It numbers its changes in order. */
public interface Rewindable {
  /**
   * What a revert did.
   *
   * @param count how many things it changed
   * @param leftAlone for each thing that it could not take back, why
   * @param restore puts all back as it was before the revert
   */
  record Reverted(int count, Map<String, Text> leftAlone, Runnable restore) {}

  /** The number that the next change will have. */
  long checkpoint();

  /** Takes back the changes that have certain numbers, and leaves the others. */
  Reverted revert(LongPredicate changes);
}
