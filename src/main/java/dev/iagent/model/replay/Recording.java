package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.IagentException;
import dev.iagent.util.LineFormat;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A recording, read into memory. The format is in docs/formats.md. */
final class Recording {
  static final LineFormat FORMAT = new LineFormat("iagent-recording", 3, "recording");

  private final String name;
  private final Map<Integer, RecordedTurn> turns = new LinkedHashMap<>();
  private final Map<TaskIdentity.Key, List<RecordedTurn>> byKey = new HashMap<>();
  private final Map<Integer, Integer> began = new HashMap<>();
  private final Set<Integer> replaced = new HashSet<>();
  private final Map<String, JsonNode> embeddings = new HashMap<>();
  private final Map<String, JsonNode> tools = new HashMap<>();
  private final List<JsonNode> lines = new ArrayList<>();
  private final Optional<String> warning;
  private int lastNumber;

  /** {@code name} is the file, as the user named it. */
  Recording(String name, String text) {
    this.name = name;
    this.warning = FORMAT.read(name, text, this::apply);
  }

  /** Takes in more lines, or a whole file in place of what it has. Both start with a header. */
  synchronized void read(String text, boolean isWhole) {
    if (isWhole) {
      var unused = new Recording(name, text); // If that is damaged, nothing is forgotten.
      Stream.of(turns, byKey, embeddings, tools).forEach(Map::clear);
      Stream.of(replaced, lines).forEach(Collection::clear);
    }
    FORMAT.read(name, text, this::apply);
  }

  String name() {
    return name;
  }

  /** Names the lines that were torn, if any were. */
  Optional<String> warning() {
    return warning;
  }

  synchronized List<RecordedTurn> turns() {
    return turns.values().stream().filter(this::counts).toList();
  }

  synchronized List<RecordedTurn> takesOf(TaskIdentity.Key key) {
    return byKey.getOrDefault(key, List.of()).stream().filter(this::counts).toList();
  }

  synchronized int lastBegun() {
    return began.values().stream().reduce(0, Math::max);
  }

  synchronized int lastNumber() {
    return lastNumber;
  }

  synchronized List<JsonNode> lines() {
    return List.copyOf(lines);
  }

  /** Its line, by the hash of the text. */
  synchronized Optional<JsonNode> embedding(String of) {
    return Optional.ofNullable(embeddings.get(of));
  }

  /** The line of a tool that code offered, by its digest. */
  synchronized Optional<JsonNode> tool(String of) {
    return Optional.ofNullable(tools.get(of));
  }

  synchronized Optional<String> embeddingModel() {
    return embeddings.values().stream().findAny().map(line -> line.path("model").asText());
  }

  private boolean counts(RecordedTurn turn) {
    return !turn.steps().isEmpty() && !replaced.contains(turn.number());
  }

  private void apply(JsonNode line) {
    switch (line.path("type").asText()) {
      case "task" -> {
        int number = line.path("turn").asInt();
        // The number of a task whose first reply was torn is used again.
        if (turns.containsKey(number) && !turn(line, "turn").steps().isEmpty()) {
          throw new IagentException("There is already a turn " + number + ".", "");
        }
        var turn = new RecordedTurn(number, key(line), line.path("branches").asInt());
        turns.put(number, turn);
        List<RecordedTurn> takes = byKey.computeIfAbsent(turn.key(), any -> new ArrayList<>());
        // Requests that overlap end in any order, and are played in the order in which they began.
        int place = takes.size();
        while (line.has("began")
            && place > 0
            && began.getOrDefault(takes.get(place - 1).number(), 0) > line.path("began").asInt()) {
          place--;
        }
        takes.add(place, turn);
        began.put(number, line.path("began").asInt());
        lastNumber = Math.max(lastNumber, number);
        if (line.has("replaces")) {
          replaced.add(turn(line, "replaces").number());
        }
      }
      case "reply", "result", "answer" -> turn(line, "turn").add(line);
      case "tool" -> tools.put(line.path("of").asText(), line);
      case "embedding" -> embeddings.put(line.path("of").asText(), line);
      default -> throw new IagentException("Its type is not one that a recording has.", "");
    }
    lines.add(line);
  }

  private TaskIdentity.Key key(JsonNode task) {
    List<JsonNode> past =
        task.has("after") ? turn(task, "after").script() : task.path("past").valueStream().toList();
    return new TaskIdentity.Key(
        task.path("agent").asText(),
        task.path("instructions").asText(),
        past,
        task.path("prompt").asText());
  }

  private RecordedTurn turn(JsonNode line, String field) {
    RecordedTurn turn = turns.get(line.path(field).asInt());
    if (turn == null) {
      throw new IagentException("Its \"" + field + "\" names no task above it.", "");
    }
    return turn;
  }
}
