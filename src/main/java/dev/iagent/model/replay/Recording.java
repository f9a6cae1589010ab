package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.util.Credentials;
import dev.iagent.util.IagentException;
import dev.iagent.util.LineFormat;
import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A recording, as it is in memory. The format is in docs/formats.md. */
final class Recording {
  static final LineFormat FORMAT = new LineFormat("iagent-recording", 3, Text.of("recording"));

  /** The file, as the user named it. */
  final String name;

  private final List<JsonNode> lines = new ArrayList<>();
  private final Map<Integer, RecordedTurn> turns = new LinkedHashMap<>();
  private final Map<TaskIdentity.Key, List<RecordedTurn>> byKey = new HashMap<>();
  private final Set<Integer> replaced = new HashSet<>();
  private final Map<String, JsonNode> byDigest = new HashMap<>();
  private final Map<String, List<JsonNode>> inOrder = new HashMap<>();
  private final Set<String> keyNames = new LinkedHashSet<>();
  private boolean hasWeb;
  private Optional<String> embeddingModel = Optional.empty();
  private int lastNumber;
  private int lastBegun;

  Recording(String name) {
    this.name = name;
  }

  /** Adds the lines that follow a header. Returns a warning if any were torn. */
  synchronized Optional<Text> read(String text) {
    return FORMAT.read(name, text, this::add);
  }

  /** Takes a whole file in place of what it has. If that is damaged, nothing is forgotten. */
  synchronized void readAnew(String text) {
    List<JsonNode> before = lines();
    clear();
    try {
      read(text);
    } catch (IagentException e) {
      clear();
      before.forEach(this::add);
      throw e;
    }
  }

  synchronized List<RecordedTurn> turns() {
    return turns.values().stream().filter(this::counts).toList();
  }

  /** Requests that overlap end in any order, and are played in the order in which they began. */
  synchronized List<RecordedTurn> takesOf(TaskIdentity.Key key) {
    return byKey.getOrDefault(key, List.of()).stream()
        .filter(this::counts)
        .sorted(Comparator.comparingInt(RecordedTurn::began))
        .toList();
  }

  synchronized RecordedTurn turn(int number) {
    return Objects.requireNonNull(turns.get(number));
  }

  /** The place of a turn that begins now. */
  synchronized int begin() {
    return ++lastBegun;
  }

  synchronized int lastNumber() {
    return lastNumber;
  }

  synchronized List<JsonNode> lines() {
    return List.copyOf(lines);
  }

  /** The line of an embedding, or of a tool that code offered. Each is in a file once. */
  synchronized Optional<JsonNode> lineOf(String digest) {
    return Optional.ofNullable(byDigest.get(digest));
  }

  /** The embedding and tool lines that the file does not have yet. */
  List<ObjectNode> lacking(List<ObjectNode> some) {
    return some.stream().filter(line -> lineOf(line.path("of").asText()).isEmpty()).toList();
  }

  synchronized Optional<String> embeddingModel() {
    return embeddingModel;
  }

  synchronized boolean isEmpty() {
    return lines.isEmpty();
  }

  /** Whether it was made with --web. */
  synchronized boolean hasWeb() {
    return hasWeb;
  }

  /** Names the hosts whose pages it has, and the web tools whose results have no one host. */
  synchronized Optional<Text> hosts() {
    String hosts =
        lines.stream()
            .filter(line -> line.path("type").asText().equals("page") && !line.has("too_large"))
            .map(line -> line.path("host").asText(line.path("tool").asText()))
            .distinct()
            .sorted()
            .collect(Collectors.joining(", "));
    return hosts.isEmpty()
        ? Optional.empty()
        : Optional.of(Text.of("`{0}` keeps pages from {1}.", name, hosts));
  }

  /** The pages that have a digest, or the answers that have an {@link #inputKey}. */
  synchronized List<JsonNode> linesFor(String key) {
    return List.copyOf(inOrder.getOrDefault(key, List.of()));
  }

  synchronized List<JsonNode> pagesAt(String place) {
    return lines.stream().filter(line -> line.path("at").asText().equals(place)).toList();
  }

  static String inputKey(String prompt) {
    return "input " + Unsteady.withoutTimesAndIds(prompt);
  }

  synchronized List<String> keyNames() {
    return List.copyOf(keyNames);
  }

  /** A recording may give no other variable a value. */
  static boolean isKeyName(String name) {
    return name.matches("(?!IAGENT_)\\w+") && Credentials.isSecretName(name);
  }

  synchronized void add(JsonNode line) {
    switch (line.path("type").asText()) {
      case "task" -> addTask(line);
      case "reply", "result", "answer" -> namedIn(line, "turn").add(line);
      case "tool", "embedding" -> byDigest.put(line.path("of").asText(), line);
      case "page" -> addPage(line);
      case "input" -> index(inputKey(line.path("prompt").asText()), line);
      case "key" ->
          Optional.of(line.path("name").asText())
              .filter(Recording::isKeyName)
              .ifPresent(keyNames::add);
      case "web" -> hasWeb = true;
      default -> throw new IagentException("Its type is not one that a recording has.", "");
    }
    if (line.has("vector")) {
      embeddingModel = Optional.of(line.path("model").asText());
    }
    lines.add(line);
  }

  private void addPage(JsonNode line) {
    hasWeb = true;
    Stream.of("of", "any_key", "like")
        .filter(line::has)
        .forEach(digest -> index(line.path(digest).asText(), line));
    if (line.has("for_any_query")) {
      index(line.path("at").asText(), line);
    }
  }

  private void index(String key, JsonNode line) {
    List<JsonNode> same = inOrder.computeIfAbsent(key, any -> new ArrayList<>());
    same.removeIf(
        old ->
            old.path("cell").equals(line.path("cell"))
                && !old.path("run").equals(line.path("run")));
    same.add(line);
  }

  private void addTask(JsonNode line) {
    int number = line.path("turn").asInt();
    // The number of a task whose first reply was torn is used again.
    if (turns.containsKey(number) && !turn(number).steps().isEmpty()) {
      throw new IagentException("There is already a turn {0}.", "", number);
    }
    var key =
        new TaskIdentity.Key(
            line.path("agent").asText(),
            line.path("instructions").asText(),
            line.has("after")
                ? namedIn(line, "after").script()
                : line.path("past").valueStream().toList(),
            line.path("prompt").asText());
    int began = line.path("began").asInt(lastBegun);
    int branches = line.path("branches").asInt();
    var turn = new RecordedTurn(number, key, branches, began, new CopyOnWriteArrayList<>());
    turns.put(number, turn);
    byKey.computeIfAbsent(key, any -> new ArrayList<>()).add(turn);
    lastBegun = Math.max(lastBegun, began);
    lastNumber = Math.max(lastNumber, number);
    if (line.has("replaces")) {
      replaced.add(namedIn(line, "replaces").number());
    }
  }

  private boolean counts(RecordedTurn turn) {
    return !turn.steps().isEmpty() && !replaced.contains(turn.number());
  }

  private RecordedTurn namedIn(JsonNode line, String field) {
    if (!turns.containsKey(line.path(field).asInt())) {
      throw new IagentException("Its \"{0}\" names no task above it.", "", field);
    }
    return turn(line.path(field).asInt());
  }

  private void clear() {
    Stream.of(turns, byKey, byDigest, inOrder).forEach(Map::clear);
    Stream.of(replaced, lines, keyNames).forEach(Collection::clear);
    hasWeb = false;
    embeddingModel = Optional.empty();
  }
}
