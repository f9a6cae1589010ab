package dev.iagent.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.core.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One task in a recording, and the replies to it. */
record RecordedTurn(int number, Cue.Key key, List<Step> steps) {

  /**
   * A reply, and what came of its calls.
   *
   * @param results shortened, by the call's place in the reply, from 1
   */
  record Step(JsonNode reply, Map<Integer, String> results) {
    String model() {
      return reply.path("model").asText("scripted");
    }
  }

  RecordedTurn(int number, Cue.Key key) {
    this(number, key, new ArrayList<>());
  }

  Step addReply(JsonNode reply) {
    var step = new Step(reply, new HashMap<>());
    steps.add(step);
    return step;
  }

  /** The past of a turn that follows this one. */
  List<JsonNode> script() {
    List<JsonNode> script = new ArrayList<>(key.past());
    script.add(Portable.promptLine(key.prompt()));
    for (Step step : steps) {
      ObjectNode line = Json.object().put("text", step.reply().path("text").asText());
      line.putArray("calls").addAll(step.reply().path("calls").valueStream().toList());
      script.add(line);
    }
    return script;
  }
}
