package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.IagentException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * One task in a recording, and the replies to it.
 *
 * @param branches the turn whose first replies it shares, or 0
 */
record RecordedTurn(int number, TaskIdentity.Key key, int branches, List<RecordedReply> steps)
    implements RecordedSteps {

  RecordedTurn(int number, TaskIdentity.Key key, int branches) {
    this(number, key, branches, new CopyOnWriteArrayList<>());
  }

  /** Takes the line of a reply, or of a result or an answer that followed the last one. */
  void add(JsonNode line) {
    String type = line.path("type").asText();
    if (type.equals("reply")) {
      steps.add(new RecordedReply(line, new ConcurrentHashMap<>(), new CopyOnWriteArrayList<>()));
      return;
    }
    if (steps.isEmpty()) {
      throw new IagentException("It has no reply above it.", "");
    }
    RecordedReply last = steps.get(steps.size() - 1);
    if (type.equals("result")) {
      last.results().put(line.path("call").asInt(), line.path("text").asText());
    } else {
      last.answers().add(new RecordedAnswer(line.path("call").asInt(), line.path("text").asText()));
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
