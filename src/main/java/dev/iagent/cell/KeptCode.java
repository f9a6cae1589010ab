package dev.iagent.cell;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Event;
import dev.iagent.util.Json;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** What tasks have really run, and the user's Python between them, for %keep to make a cell of. */
final class KeptCode {
  private static final int MAX_STEPS = 2_000;

  /** The steps are in the form that iagent/keep.py reads, and the last task's are told apart. */
  private final Deque<ObjectNode> steps = new ArrayDeque<>();

  private Set<ObjectNode> ofLastTask = Set.of();

  synchronized void addCell(String language, String code) {
    if (language.equals("python")) {
      add(Json.object().put("code", code).put("by_user", true));
    }
  }

  synchronized void addTask(List<Event.CallRan> calls) {
    ofLastTask = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Event.CallRan ran : calls) {
      ObjectNode step = Json.object();
      if (ran.call().name().equals("python")) {
        step.put("code", ran.arguments().path("code").asText())
            .put("drew", !ran.result().images().isEmpty())
            .put("error", ran.result().ok() ? null : ran.result().text());
      } else if (ran.result().ok()) {
        step.put("tool", ran.call().name()).set("arguments", ran.arguments());
      } else {
        continue;
      }
      add(step);
      ofLastTask.add(step);
    }
  }

  /** Each with "last", which says whether it is the last task's. */
  synchronized ArrayNode steps() {
    ArrayNode all = Json.array();
    steps.forEach(step -> all.add(step.deepCopy().put("last", ofLastTask.contains(step))));
    return all;
  }

  private void add(ObjectNode step) {
    steps.add(step);
    if (steps.size() > MAX_STEPS) {
      steps.remove();
    }
  }
}
