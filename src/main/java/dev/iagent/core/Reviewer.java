package dev.iagent.core;

import java.util.Optional;

/** Decides whether an answer ends the task. */
public interface Reviewer {
  Reviewer NONE = answer -> Optional.empty();

  /**
   * What to tell the model if the answer will not do.
   *
   * @throws IagentException to give up
   */
  Optional<String> objection(String answer);

  /** Asks {@code next} too, once this one is content. */
  default Reviewer then(Reviewer next) {
    return answer -> objection(answer).or(() -> next.objection(answer));
  }
}
