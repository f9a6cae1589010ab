package dev.iagent.model.rails;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Json;
import dev.iagent.workspace.Listing;
import dev.iagent.workspace.Workspace;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The schema of a reply that is one move, after a plan if there is none yet. The server turns it
 * into a grammar, and the model can write nothing else.
 */
public record ReplySchema(Workspace workspace, boolean hasNotes) {
  // A server's grammar takes time by the number of choices.
  private static final int MAX_CHOICES = 60;
  private static final int MAX_DEPTH = 6;
  private static final int MAX_PLANNED = 6;
  private static final int THOUGHT_CHARACTERS = 300;
  private static final int STEPS_BACK = 4;
  // It would write an empty file, and mean to fill it later.
  private static final Map<String, String> NEVER_EMPTY =
      Map.of("write_file", "content", Moves.APPEND, "content", "edit_file", "old_str");
  private static final Set<String> NEED_A_FILE = Set.of("read_file", "edit_file", Moves.APPEND);
  private static final String RELATIVE_PATH = "^[^/~ \"\\\\\\n][^\"\\\\\\n]*$";
  private static final String ARITHMETIC = "^([0-9a-z +*/^%!().-]|, ?[0-9(-])+$";
  private static final Pattern WORD = Pattern.compile("[\\w./-]*\\w");

  /** The tool of a call that has just been repeated to no effect. It is withheld for a step. */
  static Optional<String> repeated(Request request, Moves moves) {
    List<Message.Result> latest = Steps.latestResults(request, STEPS_BACK);
    return latest.stream()
        .skip(1)
        .filter(earlier -> Steps.isRepeat(earlier, latest.get(0)))
        .filter(earlier -> !StopRepeats.isWaiting(earlier.call()))
        .map(earlier -> moves.of(earlier.call()).getKey())
        .findFirst();
  }

  /** The request as it is sent, with this schema. */
  Request held(Request request, JsonDialogue dialogue) {
    return dialogue.request(of(request, dialogue));
  }

  /** A request that has a schema of its own is a question, to which the answer is held. */
  private JsonNode of(Request request, JsonDialogue dialogue) {
    Moves moves = dialogue.moves();
    if (request.replySchema() != null) {
      return closed(Json.object().set(moves.answer(), request.replySchema()));
    }
    // Only the schema leaves them out, so that the server's cache of the prompt holds.
    Set<String> withheld = new HashSet<>(hasNotes ? Set.of() : Set.of("recall_notes"));
    repeated(request, moves).ifPresent(withheld::add);
    withheld.addAll(dialogue.withheld());
    Optional<List<String>> files = files(request);
    ObjectNode schema = Json.object();
    ArrayNode choices = schema.putArray("anyOf");
    for (ToolSpec move : moves.all()) {
      ObjectNode arguments = simplified(move.schema(), 0);
      if (!withheld.contains(move.name())
          && hold(arguments.path("properties"), move, files, request)) {
        ObjectNode fields = Json.object();
        if (dialogue.plan().next().isEmpty()) {
          fields.putObject(moves.plan()).put("type", "string").put("pattern", plans(move, moves));
        } else if (dialogue.needsThought()) {
          fields
              .putObject(moves.fault())
              .put("type", "string")
              .put("maxLength", THOUGHT_CHARACTERS);
        }
        fields.set(
            move.name(),
            Moves.soleText(move).map(arguments.path("properties")::get).orElse(arguments));
        choices.add(closed(fields));
      }
    }
    return schema;
  }

  private static JsonNode closed(ObjectNode fields) {
    ObjectNode object = Json.object().put("type", "object");
    object.set("properties", fields);
    fields.fieldNames().forEachRemaining(object.putArray("required")::add);
    return object.put("additionalProperties", false);
  }

  /** The pattern of the plans that begin with a move. */
  private static String plans(ToolSpec first, Moves moves) {
    String tools =
        moves.all().stream()
            .map(ToolSpec::name)
            .filter(name -> !name.equals(moves.answer()))
            .collect(joining("|"));
    return first.name().equals(moves.answer())
        ? "^" + moves.answer() + "$"
        : "^%s, ((%s), ){0,%s}%s$".formatted(first.name(), tools, MAX_PLANNED - 1, moves.answer());
  }

  /** Those of the listing, and any hidden one that the task names. Empty if there are too many. */
  private Optional<List<String>> files(Request request) {
    Listing folder = workspace.listing();
    Stream<String> named =
        WORD.matcher(Steps.task(request))
            .results()
            .map(MatchResult::group)
            .filter(word -> word.contains(".") && Steps.file(word, workspace).isPresent());
    List<String> files = Stream.concat(folder.files().stream(), named).distinct().toList();
    return Optional.of(files).filter(all -> folder.isWhole() && all.size() <= MAX_CHOICES);
  }

  /** Limits a path, or the model would invent /path/to/file. False if no path is left for it. */
  private static boolean hold(
      JsonNode parameters, ToolSpec move, Optional<List<String>> files, Request request) {
    if (parameters.path(NEVER_EMPTY.getOrDefault(move.name(), "")) instanceof ObjectNode text) {
      text.put("minLength", 1);
    }
    if (move.name().equals("calculator")
        && parameters.path("expression") instanceof ObjectNode sum) {
      sum.put("pattern", ARITHMETIC); // It would give it code, or go on to guess the result.
    }
    if (!(parameters.path("path") instanceof ObjectNode path)) {
      return true;
    }
    if (move.name().equals("grep")) {
      ArrayNode allowed = path.putArray("enum").add(".");
      files.stream()
          .flatMap(List::stream)
          .filter(file -> file.contains("/"))
          .map(file -> file.substring(0, file.lastIndexOf('/')))
          .distinct()
          .forEach(allowed::add);
    }
    boolean needsFile = NEED_A_FILE.contains(move.name());
    if (needsFile && files.isPresent()) {
      boolean readsWhole = move.readOnly() && move.parameter("offset").isMissingNode();
      List<String> justRead = readsWhole ? justRead(request) : List.of();
      ArrayNode allowed = path.putArray("enum");
      files.get().stream().filter(file -> !justRead.contains(file)).forEach(allowed::add);
      return !allowed.isEmpty();
    }
    if (needsFile || move.name().equals("write_file")) {
      path.put("pattern", RELATIVE_PATH);
    }
    return true;
  }

  private static List<String> justRead(Request request) {
    return Steps.latestResults(request, MAX_CHOICES).stream()
        .map(Message.Result::call)
        .takeWhile(call -> call.name().equals("read_file"))
        .map(Steps::path)
        .toList();
  }

  /** Keeps what every server can make a grammar of. The call is checked in full later. */
  private static ObjectNode simplified(JsonNode schema, int depth) {
    ObjectNode simple = Json.object();
    if (depth == MAX_DEPTH) {
      return simple;
    }
    Stream.of("type", "enum", "required")
        .filter(schema::hasNonNull)
        .forEach(key -> simple.set(key, schema.get(key)));
    if (schema.path("items").isObject()) {
      simple.set("items", simplified(schema.get("items"), depth + 1));
    }
    if (schema.has("properties")) {
      ObjectNode fields = simple.putObject("properties");
      schema.get("properties").forEachEntry((k, v) -> fields.set(k, simplified(v, depth + 1)));
      JsonNode others = schema.path("additionalProperties");
      simple.put("additionalProperties", others.asBoolean() || others.isObject());
    }
    return simple;
  }
}
