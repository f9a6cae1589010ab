package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Reply;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * A reply's line, and what came of its calls.
 *
 * @param results shortened, by the call's place in the reply, from 1
 */
record RecordedReply(JsonNode line, Map<Integer, String> results, List<Answer> answers) {
  /** What the user answered while the call at that place was running. */
  record Answer(int call, String text) {}

  RecordedReply(JsonNode line) {
    this(line, new ConcurrentHashMap<>(), new CopyOnWriteArrayList<>());
  }

  /** The reply's text and calls, without its model or its cost. */
  JsonNode said() {
    return RecordedForm.replyLine(line.path("text").asText(), line.path("calls"));
  }

  String model() {
    return line.path("model").asText(Reply.SCRIPTED);
  }

  /** What the model saw at the end of a request from code. */
  List<String> resultsBefore() {
    return line.path("saw").valueStream().map(JsonNode::asText).toList();
  }

  /** The names of the attachments and variables that were otherwise when it was recorded. */
  Stream<String> changedContext(Map<String, String> digests) {
    return line.path("context")
        .propertyStream()
        .filter(then -> !then.getValue().asText().equals(digests.get(then.getKey())))
        .map(Map.Entry::getKey);
  }
}
