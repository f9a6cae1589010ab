package dev.iagent.model.replay;

import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.util.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a matcher has found: the replies for one task. */
class Match {
  private final List<RecordedReply> steps;
  final Reply.Origin origin;

  /** The recorded prompt, if the task is to be run with that in place of its own. */
  Optional<String> wording = Optional.empty();

  /** Comes with the first reply, unless it is empty. */
  Text remark = Text.NONE;

  Match(List<RecordedReply> steps, Reply.Origin origin) {
    this.steps = steps;
    this.origin = origin;
  }

  Match worded(String prompt) {
    wording = Optional.of(prompt);
    return this;
  }

  List<RecordedReply> steps() {
    return steps;
  }

  /** Is shown each request before it is answered, and may change its steps then. */
  void follow(Request request, int step, Map<String, String> context) {}

  /** Ends "The recording has no reply for this: ", unless no turn was found at all. */
  Optional<Text> whyNoMore() {
    return steps.isEmpty() ? Optional.empty() : Optional.of(endsAfter(steps.size()));
  }

  /** The recorded turn that a new take would branch from, or 0. */
  int root() {
    return 0;
  }

  static Text endsAfter(int steps) {
    return Text.of("it ends after {#0} step(s) of this task.", steps);
  }
}
