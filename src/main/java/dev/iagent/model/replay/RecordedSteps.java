package dev.iagent.model.replay;

import dev.iagent.agent.Request;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where the replies come from. */
interface RecordedSteps {
  List<RecordedReply> steps();

  /** Hears each request before it is answered, and may then have other steps, or none. */
  default void follow(Request request, int step, Map<String, String> context) {}

  /** Ends "The recording has no reply for this: ", unless no turn was found at all. */
  default Optional<String> whyNoMore() {
    return steps().isEmpty()
        ? Optional.empty()
        : Optional.of("it ends after " + Texts.count(steps().size(), "step") + " of this task.");
  }

  /** The turn that a take which goes another way branches from. */
  default Optional<Integer> root() {
    return Optional.empty();
  }
}
