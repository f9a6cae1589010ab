package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.IagentException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * One task in a recording, and the replies to it.
 *
 * @param branches the turn whose first replies it shares, or 0
 * @param began its place among the turns in the order of their starts
 */
record RecordedTurn(
    int number, TaskIdentity.Key key, int branches, int began, List<RecordedReply> steps) {

  /** Takes the line of a reply, or of a result or an answer that followed the last one. */
  void add(JsonNode line) {
    String type = line.path("type").asText();
    if (type.equals("reply")) {
      steps.add(new RecordedReply(line));
      return;
    }
    if (steps.isEmpty()) {
      throw new IagentException("It has no reply above it.", "");
    }
    RecordedReply last = steps.get(steps.size() - 1);
    int call = line.path("call").asInt();
    if (type.equals("result")) {
      last.results().put(call, line.path("text").asText());
    } else {
      last.answers().add(new RecordedReply.Answer(call, line.path("text").asText()));
    }
  }

  /** The past of a turn that follows this one. */
  List<JsonNode> script() {
    List<JsonNode> script = new ArrayList<>(key.script());
    steps.forEach(step -> script.add(step.said()));
    return script;
  }

  boolean follows(RecordedTurn other) {
    return key.agent().equals(other.key.agent())
        && Collections.indexOfSubList(key.past(), other.script()) == 0;
  }
}
