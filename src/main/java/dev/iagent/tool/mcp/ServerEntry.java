package dev.iagent.tool.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.iagent.util.IagentException;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One server's part of mcp.json, as it is written. A field of the wrong kind is an error when it is
 * asked for.
 *
 * @param listedAsOff whether a list elsewhere switches it off
 * @param toolsOff patterns of SERVER_TOOL that are switched off, which may end in a star
 * @param inputs what the file declares for {@code ${input:ID}}
 */
record ServerEntry(
    String name, JsonNode fields, boolean listedAsOff, List<String> toolsOff, JsonNode inputs) {
  private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(60);
  private static final long MAX_SECONDS = Duration.ofDays(1).toSeconds();
  private static final String EVERY_TOOL = "*";

  // Each list holds the names that different clients have for one field.
  private static final List<String> TYPE = List.of("type", "transportType", "transport");
  private static final List<String> URL = List.of("httpUrl", "url", "serverUrl");
  private static final List<String> ENV = List.of("env", "environment");
  private static final List<String> ENABLED = List.of("enabled", "isActive");
  private static final List<String> APPROVED = List.of("autoApprove", "alwaysAllow", "trust");
  private static final List<String> INCLUDED = List.of("includeTools", "tools");
  private static final List<String> EXCLUDED = List.of("excludeTools", "disabledTools");

  private static final List<String> OF_PROGRAMS = List.of("command", "args", "cwd", "envFile");
  private static final List<String> OF_ALL =
      List.of("disabled", "connect_timeout", "execute_timeout", "timeout", "sandboxEnabled");
  private static final List<String> LABELS =
      List.of("name", "description", "source", "gallery", "version");

  boolean disabled() {
    return listedAsOff
        || toolsOff.stream().anyMatch(pattern -> matches(pattern, name + "_"))
        || flag("disabled").asBoolean()
        || ENABLED.stream().anyMatch(key -> !flag(key).asBoolean(true));
  }

  /** Refuses an entry that depends on a feature which iagent lacks. */
  void checkSupported() {
    if (TYPE.stream().anyMatch(key -> fields.path(key).asText().equalsIgnoreCase("sse"))) {
      throw new IagentException(
          "The older \"sse\" transport is not supported.",
          "Remove \"type\", and give its streamable HTTP address, which often ends in /mcp.");
    }
    if (flag("sandboxEnabled").asBoolean()) {
      throw new IagentException(
          "It has \"sandboxEnabled\", and iagent cannot confine a server.",
          "Remove that to run it outside any sandbox.");
    }
  }

  /** Empty for a server that is started by its command. */
  String url() {
    return text(first(URL));
  }

  /** The program and its arguments. opencode writes them as one list, and Zed as an object. */
  List<String> argv() {
    JsonNode command = fields.path("command");
    if (command.isObject()) {
      return Stream.concat(Stream.of(command.path("path").asText()), inner().list("args")).toList();
    }
    Stream<String> start = command.isArray() ? list("command") : Stream.of(text("command"));
    List<String> argv = Stream.concat(start, list("args")).toList();
    if (argv.isEmpty() || argv.get(0).isEmpty()) {
      throw new IagentException("It has neither a \"command\" nor a \"url\".", "Give it one.");
    }
    return argv;
  }

  String cwd() {
    return text("cwd");
  }

  String envFile() {
    return text("envFile");
  }

  Map<String, String> env() {
    return fields.path("command").has("env") ? inner().env() : pairs(first(ENV), "[A-Za-z_]\\w*");
  }

  Map<String, String> headers() {
    return pairs("headers", "[\\w.-]+");
  }

  /** Whether a tool, by the server's own name for it, never needs approval. */
  boolean approves(String tool) {
    return approved().contains(tool) || approved().contains(EVERY_TOOL);
  }

  boolean approvesAny() {
    return !approved().isEmpty();
  }

  /** Which tools, by the server's own names for them, agents get. */
  Predicate<String> offered() {
    Set<String> excluded = EXCLUDED.stream().flatMap(this::list).collect(Collectors.toSet());
    String only = first(INCLUDED);
    List<String> included = isUsed(only) ? list(only).toList() : List.of(EVERY_TOOL);
    return tool ->
        (included.contains(tool) || included.contains(EVERY_TOOL))
            && !excluded.contains(tool)
            && toolsOff.stream().noneMatch(pattern -> matches(pattern, name + "_" + tool));
  }

  Duration connectTimeout() {
    return timeout("connect_timeout", USUAL_TIMEOUT);
  }

  Duration executeTimeout() {
    // Cline counts seconds, up to an hour. Gemini CLI and opencode count milliseconds.
    long number = fields.path("timeout").asLong();
    Duration theirs =
        number > 3600 || number % 1000 == 0
            ? Duration.ofMillis(Math.min(number, MAX_SECONDS * 1000))
            : Duration.ofSeconds(number);
    return timeout("execute_timeout", isUsed("timeout") ? theirs : USUAL_TIMEOUT);
  }

  /** The fields that have a value which iagent ignores. */
  List<String> unusedFields() {
    return fields
        .propertyStream()
        .filter(field -> !field.getValue().isNull())
        .filter(field -> field.getValue().isValueNode() || !field.getValue().isEmpty())
        .map(Map.Entry::getKey)
        .filter(key -> !isUsed(key))
        .map(key -> "\"" + Texts.cutEnd(key, 60) + "\"")
        .toList();
  }

  private boolean isUsed(String key) {
    JsonNode value = fields.path(key);
    if (key.equals("timeout")) {
      return !value.isBoolean() && value.asLong() > 0;
    }
    if (key.equals("tools") && !isPlainList(value)) {
      return false; // Some clients keep other things under this name.
    }
    boolean ofItsKind =
        url().isEmpty()
            ? OF_PROGRAMS.contains(key) || key.equals(first(ENV))
            : key.equals("headers") || key.equals(first(URL));
    return fields.hasNonNull(key)
        && (ofItsKind
            || key.equals(first(INCLUDED))
            || Stream.of(OF_ALL, LABELS, TYPE, ENABLED, APPROVED, EXCLUDED)
                .anyMatch(keys -> keys.contains(key)));
  }

  private List<String> approved() {
    Predicate<JsonNode> fits = value -> value.isBoolean() || isPlainList(value);
    return APPROVED.stream()
        .map(key -> field(key, fits, "true or a list of tools"))
        .flatMap(
            value ->
                value.asBoolean()
                    ? Stream.of(EVERY_TOOL)
                    : value.valueStream().map(JsonNode::asText))
        .toList();
  }

  private ServerEntry inner() {
    return new ServerEntry(name, fields.path("command"), listedAsOff, toolsOff, inputs);
  }

  private String first(List<String> keys) {
    return keys.stream().filter(fields::hasNonNull).findFirst().orElse(keys.get(0));
  }

  private Duration timeout(String key, Duration otherwise) {
    JsonNode seconds =
        field(
            key,
            value -> !value.isBoolean() && value.asDouble() > 0 && value.asDouble() <= MAX_SECONDS,
            "a number of seconds, above 0 and at most a day");
    return seconds.isMissingNode()
        ? otherwise
        : Duration.ofMillis((long) Math.ceil(seconds.asDouble() * 1000));
  }

  private JsonNode flag(String key) {
    return field(key, JsonNode::isBoolean, "true or false");
  }

  private String text(String key) {
    return field(key, JsonNode::isTextual, "text").asText().strip();
  }

  private Stream<String> list(String key) {
    return field(key, ServerEntry::isPlainList, "a list, such as [\"one\", \"two\"]")
        .valueStream()
        .map(JsonNode::asText);
  }

  /** VS Code writes null for a variable that is not to be set. */
  private Map<String, String> pairs(String key, String legalName) {
    Predicate<JsonNode> fits =
        value -> value.isObject() && value.valueStream().allMatch(JsonNode::isValueNode);
    var pairs = new LinkedHashMap<String, String>();
    for (var pair : field(key, fits, "an object of names and texts").properties()) {
      if (!pair.getKey().matches(legalName)) {
        throw new IagentException(
            "\"{0}\" is not a name that \"{1}\" can hold.",
            "Correct it.", Texts.cutEnd(pair.getKey(), 60), key);
      }
      if (!pair.getValue().isNull()) {
        pairs.put(pair.getKey(), pair.getValue().asText());
      }
    }
    return pairs;
  }

  /** A missing node if the field is absent or null. */
  private JsonNode field(String key, Predicate<JsonNode> fits, @Template String expected) {
    if (!fields.hasNonNull(key)) {
      return MissingNode.getInstance();
    }
    if (!fits.test(fields.path(key))) {
      throw new IagentException("Its \"{0}\" must be {1}.", "Correct it.", key, Text.of(expected));
    }
    return fields.path(key);
  }

  private static boolean matches(String pattern, String text) {
    return pattern.endsWith("*")
        ? text.startsWith(pattern.substring(0, pattern.length() - 1))
        : text.equals(pattern);
  }

  private static boolean isPlainList(JsonNode value) {
    return value.isArray()
        && value.valueStream().allMatch(item -> item.isValueNode() && !item.isNull());
  }
}
