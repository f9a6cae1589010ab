package dev.iagent.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Limits;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Lists;
import dev.iagent.util.Spelling;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request while its dialect reads it. What must hold in every dialect is checked here. */
final class RequestDraft {
  private static final Set<String> PASSED_ON =
      Set.of("top_p", "top_k", "seed", "frequency_penalty", "presence_penalty");
  // They say how the provider should book, cache or deliver a reply, and not what it should be.
  private static final Pattern NOT_FOR_THE_MODEL =
      Pattern.compile(
          "model|stream|stream_options|user|metadata|store|service_tier|include|truncation"
              + "|prompt_cache_\\w+|safety_identifier|cache_control|verbosity");
  // Without one of these, the client would not find in the answer what it has asked for.
  private static final Pattern SHAPES_THE_ANSWER =
      Pattern.compile(
          "n|candidate_count|(top_|response_)?logprobs|(response_)?modalities|audio|functions"
              + "|mcp_servers|web_search_options|background|conversation|prompt|cached_content");
  private static final JsonNode DEFAULTS =
      Json.parseOrMissing(
          """
          {"n": 1, "logprobs": false, "logit_bias": {}, "modalities": ["text"],
           "frequency_penalty": 0, "presence_penalty": 0, "top_p": 1, "top_logprobs": 0,
           "background": false, "functions": [], "mcp_servers": [], "candidate_count": 1,
           "response_logprobs": false, "response_modalities": ["TEXT"]}
          """);
  private static final Pattern TOOL_NAME = Pattern.compile("[\\w-]{1,64}");

  private final ObjectNode body = Json.object();
  private final Set<String> read = new TreeSet<>();
  private final List<String> system = new ArrayList<>();
  private final List<Message> messages = new ArrayList<>();
  private final List<ToolCall> unanswered = new ArrayList<>();
  private final Map<String, ToolSpec> tools = new LinkedHashMap<>();
  private final Map<String, JsonNode> options = new TreeMap<>();
  private final boolean withNames;
  // The message being read, as an error names it.
  private Text place = Text.verbatim("system");
  boolean hasNames;
  Limits limits = Limits.NONE;
  @Nullable JsonNode schema;

  RequestDraft(JsonNode given, boolean withNames) {
    this.withNames = withNames;
    given.forEachEntry(
        (name, value) -> {
          boolean isDefault =
              DEFAULTS.has(name)
                  && value
                      .toString()
                      .replaceFirst("\\.0$", "")
                      .equals(DEFAULTS.get(name).toString());
          if (!value.isNull() && !isDefault) {
            body.set(name, value);
          }
        });
  }

  /** A missing node if the field is absent, null or at its default. */
  JsonNode field(String name) {
    read.add(name);
    return body.path(name);
  }

  List<JsonNode> list(String name) {
    read.add(name);
    return listIn(body, name);
  }

  static List<JsonNode> listIn(JsonNode owner, String name) {
    if (owner.hasNonNull(name) && !owner.path(name).isArray()) {
      throw new IagentException("{0} is not a list.", "", name);
    }
    return owner.path(name).valueStream().toList();
  }

  void readMessages(String name, List<JsonNode> list, Consumer<JsonNode> reader) {
    for (int i = 0; i < list.size(); i++) {
      place = Text.verbatim(name + "[" + i + "]");
      reader.accept(list.get(i));
    }
    place = Text.of("The last message");
  }

  /** Content that is no list of parts is one text. A tool's dict, say, is taken as its JSON. */
  List<Part> parts(JsonNode content, Function<JsonNode, Part> otherReader) {
    if (!content.isArray() || !content.valueStream().allMatch(part -> part.has("type"))) {
      return List.of(
          new Part.Text(content.isContainerNode() ? content.toString() : content.asText("")));
    }
    List<Part> parts = new ArrayList<>();
    for (JsonNode part : content) {
      String type = part.path("type").asText();
      parts.add(
          switch (type) {
            case "text", "input_text", "output_text" -> new Part.Text(part.path("text").asText());
            case "refusal" -> new Part.Text(part.path("refusal").asText());
            default -> sendable(otherReader.apply(part), type);
          });
    }
    return parts;
  }

  Part sendable(Part part, String type) {
    if (part instanceof Part.Image image && !image.mediaType().matches("image/[\\w.+-]+")) {
      throw unsendable(type);
    }
    return part;
  }

  IagentException unsendable(String type) {
    return new IagentException(
        "{0} has a part of type {1} that cannot be sent.",
        "Send text, or an image in base64.", place, Texts.cutEnd(type, 40));
  }

  /** Puts the speaker's name before the words, since few models are shown a name field. */
  List<Part> spokenBy(String name, List<Part> parts) {
    if (!tells(name)) {
      return parts;
    }
    return Parts.of(name + ": " + Parts.text(parts, "\n"), Parts.images(parts));
  }

  /** Says who gives the next reply. In the reply itself, the model would imitate the name. */
  void announce(String name) {
    if (tells(name)) {
      requireResults();
      messages.add(Message.User.aside("[The next reply is from " + name + ".]"));
    }
  }

  private boolean tells(String name) {
    hasNames |= !name.isEmpty();
    return withNames && !name.isEmpty();
  }

  /** Adds instructions, or a user's words. */
  void add(String role, List<Part> parts) {
    requireResults();
    String text = Parts.text(parts, "\n");
    boolean instructs = role.equals("system") || role.equals("developer");
    if (instructs && messages.isEmpty()) {
      system.add(text);
    } else if (instructs || role.equals("user")) {
      messages.add(
          instructs || Parts.images(parts).isEmpty()
              ? new Message.User(text)
              : new Message.User("", parts));
    } else {
      throw new IagentException(
          role.isEmpty() ? "{0} has no role." : "{0} has the role '{1}'.",
          "A message is a dict whose role is system, user, assistant or tool.",
          place,
          Texts.cutEnd(role, 40));
    }
  }

  /** Adds a paragraph to the system prompt. */
  void instruct(String words) {
    system.add(words);
  }

  void addReply(Message.Assistant reply) {
    requireResults();
    messages.add(reply);
    unanswered.addAll(reply.calls());
  }

  /** For dialects in which one reply comes as several entries. */
  void addToReply(String text, List<ToolCall> calls) {
    int last = messages.size() - 1;
    if (last >= 0 && messages.get(last) instanceof Message.Assistant begun) {
      List<ToolCall> all = Lists.join(begun.calls(), calls);
      messages.set(last, new Message.Assistant(begun.text() + text, "", all, null));
      unanswered.addAll(calls);
    } else {
      addReply(new Message.Assistant(text, "", calls, null));
    }
  }

  /** The calls that have no result yet. */
  List<ToolCall> openCalls() {
    return List.copyOf(unanswered);
  }

  void addResult(String callId, boolean failed, List<Part> parts) {
    int open = unanswered.stream().map(ToolCall::id).toList().indexOf(callId);
    if (open < 0) {
      throw new IagentException(
          "{0} is a result whose tool_call_id is that of no open call.",
          "Add the reply's message first, and give each result its call's id.", place);
    }
    var result = new ToolResult(!failed, Text.NONE, Parts.text(parts, "\n"), Parts.images(parts));
    messages.add(new Message.Result(unanswered.remove(open), result));
  }

  /** {@code function} is the part of a declaration that has its name and its schema. */
  void addTool(JsonNode declared, JsonNode function, String schemaField) {
    String name = function.path("name").asText("");
    if (!TOOL_NAME.matcher(name).matches()) {
      throw new IagentException(
          "The tool '{0}' cannot be offered.",
          "A tool is a function, whose name has up to 64 of a-z, A-Z, 0-9, _ and -.",
          Texts.cutEnd(name.isEmpty() ? declared.toString() : name, 80));
    }
    JsonNode given = function.path(schemaField);
    JsonNode parameters = given.isObject() ? given : ToolSpec.named(name, "").build().schema();
    String description = function.path("description").asText("");
    if (tools.put(name, ToolSpec.of(name, description, parameters, ToolSpec.Risk.UNKNOWN))
        != null) {
      throw new IagentException("Two of the tools have the same name.", "Leave one out.");
    }
  }

  /** Comes after the tools. {@code choice} is as {@link Request#options} has it. */
  void chooseTools(JsonNode choice, boolean inParallel) {
    String named = choice.at("/function/name").asText();
    if (!named.isEmpty() && !tools.isEmpty() && !tools.containsKey(named)) {
      throw new IagentException(
          "tool_choice names {0}, which is not among the tools.", "", Texts.cutEnd(named, 80));
    }
    if (!tools.isEmpty() && !choice.asText("auto").equals("auto")) {
      options.put("tool_choice", choice);
    }
    if (!tools.isEmpty() && !inParallel) {
      options.put("parallel_tool_calls", BooleanNode.FALSE);
    }
  }

  /** Keeps only the named tools. An empty list keeps all. */
  void offerOnly(List<String> names) {
    tools.keySet().removeIf(name -> !names.isEmpty() && !names.contains(name));
  }

  /** {@code format} has a type, as OpenAI's two dialects write it. */
  void holdTo(JsonNode format, JsonNode givenSchema) {
    schema =
        switch (format.path("type").asText("text")) {
          case "text" -> null;
          case "json_object" -> SchemaForms.anyObject();
          case "json_schema" -> givenSchema.isObject() ? givenSchema : SchemaForms.anyObject();
          default ->
              throw new IagentException(
                  "response_format has an unknown type.", "Use text, json_object or json_schema.");
        };
  }

  void stopAt(List<JsonNode> texts) {
    if (texts.stream().anyMatch(text -> !text.isTextual() || text.asText().isEmpty())) {
      throw new IagentException("stop holds something that is not text, or is empty.", "");
    }
    if (!texts.isEmpty()) {
      options.put("stop", Json.array().addAll(texts));
    }
  }

  /** Reads the temperature, and the token limit from the first of those fields that is given. */
  void limit(List<String> tokenFields, @Nullable String effort) {
    read.addAll(tokenFields);
    String tokensField = tokenFields.stream().filter(body::has).findFirst().orElse("");
    JsonNode heat = field("temperature");
    JsonNode tokens = body.path(tokensField);
    if (!heat.isMissingNode() && !(heat.isNumber() && heat.asDouble() >= 0)) {
      throw wrong("{0} must be a number from 0, not {1}.", "temperature");
    }
    if (!tokens.isMissingNode()
        && !(tokens.canConvertToExactIntegral() && tokens.asDouble() >= 1)) {
      throw wrong("{0} must be a whole number from 1, not {1}.", tokensField);
    }
    limits =
        new Limits(
            null,
            heat.isNumber() ? heat.asDouble() : null,
            tokens.isNumber() ? tokens.asInt() : null,
            effort == null ? null : thinking(effort));
  }

  Request finish() {

    PASSED_ON.stream().filter(body::has).forEach(name -> options.put(name, body.get(name)));
    requireResults();
    // Some providers answer instructions that come alone, and others need a user's turn.
    if (messages.isEmpty()) {
      messages.add(new Message.User(String.join("\n\n", system)));
      system.clear();
    }
    if (messages.stream().allMatch(RequestDraft::isBlank)) {
      throw new IagentException(
          "There is no message to reply to.",
          "Give a prompt, or a list such as [{\"role\": \"user\", \"content\": \"Hi\"}].");
    }
    return new Request(
        String.join("\n\n", system), messages, List.copyOf(tools.values()), null, options);
  }

  /**
   * The fields that nothing has read. Throws if the answer would have another shape without one.
   */
  List<String> droppedFields() {
    List<String> unknown =
        body.propertyStream()
            .map(Map.Entry::getKey)
            .filter(name -> !read.contains(name) && !PASSED_ON.contains(name))
            .filter(NOT_FOR_THE_MODEL.asMatchPredicate().negate())
            .toList();
    unknown.stream().filter(SHAPES_THE_ANSWER.asMatchPredicate()).forEach(this::refuse);
    return unknown;
  }

  void refuseUnknownFields() {
    droppedFields().forEach(this::refuse);
  }

  private void refuse(String name) {
    throw new IagentException(
        Text.of("The field {0} cannot be honoured.", Texts.cutEnd(name, 80)),
        Spelling.suggest(name, read, Text.of("Leave it out.")));
  }

  private void requireResults() {
    if (!unanswered.isEmpty()) {
      throw new IagentException(
          "{0} comes before the call of {1} has its result.",
          "After a reply with calls, add {\"role\": \"tool\", \"tool_call_id\": …, \"content\": …} for each.",
          place,
          unanswered.get(0).name());
    }
  }

  private IagentException wrong(@Template String problem, String name) {
    return new IagentException(problem, "", name, Texts.cutEnd(field(name).toString(), 40));
  }

  private static boolean isBlank(Message message) {
    return message instanceof Message.User user
        && user.prompt().isBlank()
        && user.attachments().isEmpty();
  }

  private static String thinking(String effort) {
    return switch (effort) {
      case "none" -> "off";
      case "minimal", "low" -> "low";
      case "on", "medium" -> effort;
      case "high", "xhigh", "max" -> "high";
      default ->
          throw new IagentException("reasoning_effort is not none, low, medium or high.", "");
    };
  }
}
