package dev.iagent.model.replay;

import dev.iagent.agent.Reply;
import java.util.List;
import java.util.Optional;

/**
 * What a matcher has found.
 *
 * @param wording the recorded prompt, if the task is to be run with that in place of its own
 * @param remark comes with the first reply, unless it is empty
 */
record Match(RecordedSteps source, Reply.Origin origin, Optional<String> wording, String remark) {
  static final Match NONE = new Match(List::of, Reply.Origin.LIVE_AFTER_MISS);

  Match(RecordedSteps source, Reply.Origin origin) {
    this(source, origin, Optional.empty(), "");
  }
}
