package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Reply;
import dev.iagent.util.Json;
import java.util.List;
import java.util.Map;

/**
 * A reply, and what came of its calls.
 *
 * @param results shortened, by the call's place in the reply, from 1
 */
record RecordedReply(JsonNode reply, Map<Integer, String> results, List<RecordedAnswer> answers) {
  static RecordedReply none() {
    return new RecordedReply(Json.object(), Map.of(), List.of());
  }

  /** The reply's text and calls, without its model or its cost. */
  JsonNode said() {
    return RecordedForm.replyLine(reply.path("text").asText(), reply.path("calls"));
  }

  String model() {
    return reply.path("model").asText(Reply.SCRIPTED);
  }
}
