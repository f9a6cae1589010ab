package dev.iagent.cell;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Event;
import dev.iagent.util.Json;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** What tasks have really run, and the user's Python between them, for %keep to make a cell of. */
final class KeptCode {
  private static final int MAX_STEPS = 2_000;

  /** The steps are in the form that iagent/keep.py reads, where "last" marks the last task's. */
  private final Deque<ObjectNode> steps = new ArrayDeque<>();

  synchronized void addCell(String language, String code) {
    if (language.equals("python")) {
      add(Json.object().put("code", code).put("by_user", true).put("last", false));
    }
  }

  synchronized void addTask(List<Event.CallRan> calls) {
    steps.forEach(step -> step.put("last", false));
    for (Event.CallRan ran : calls) {
      ObjectNode step = Json.object().put("last", true);
      if (ran.call().name().equals("python")) {
        add(
            step.put("code", ran.arguments().path("code").asText())
                .put("drew", !ran.result().images().isEmpty())
                .put("error", ran.result().ok() ? null : ran.result().text()));
      } else if (ran.result().ok()) {
        add(step.put("tool", ran.call().name()).set("arguments", ran.arguments()));
      }
    }
  }

  synchronized ArrayNode steps() {
    return Json.array().addAll(steps).deepCopy();
  }

  private void add(ObjectNode step) {
    steps.add(step);
    if (steps.size() > MAX_STEPS) {
      steps.remove();
    }
  }
}
