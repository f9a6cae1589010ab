package dev.iagent.util.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.IagentException;
import dev.iagent.util.Regexes;
import dev.iagent.util.Template;
import dev.iagent.util.Texts;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds, before a model is paid, the faults that would show only once an answer is checked. */
final class SchemaCheck {
  private static final int MAX_CHAIN_LENGTH = 100;
  // Keywords whose schemas judge the same value, so that a loop through them never ends.
  private static final Set<String> SAME_VALUE =
      words("allOf anyOf oneOf not if then else dependentSchemas dependencies");
  private static final Set<String> OTHER_VALUES =
      words(
          "properties patternProperties additionalProperties unevaluatedProperties propertyNames"
              + " items prefixItems additionalItems unevaluatedItems contains $defs definitions");
  private static final Set<String> BY_NAME =
      words("properties patternProperties dependentSchemas dependencies $defs definitions");
  private static final Set<String> SHAPING =
      words("type properties items prefixItems required enum const $ref allOf anyOf oneOf");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|.)");

  private static final String USE_DEFS =
      "Put that part under $defs, and refer to it as #/$defs/NAME.";

  private final JsonNode root;
  private final String name;
  private final Deque<Place> waiting = new ArrayDeque<>();
  private final Set<JsonNode> open = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<JsonNode> done = Collections.newSetFromMap(new IdentityHashMap<>());

  private record Place(JsonNode schema, String pointer) {}

  private SchemaCheck(JsonNode root, String name) {
    this.root = root;
    this.name = name;
  }

  static void run(JsonNode root, String name) {
    // An example, such as {"city": "string"}, is a valid schema that lets everything through.
    if (!root.isEmpty() && SHAPING.stream().noneMatch(root::has)) {
      throw new IagentException(
          "{0} gives the answer no type or properties.",
          "Write it like {\"type\": \"object\", \"properties\": {\"city\": {\"type\": \"string\"}}}.",
          name);
    }
    var check = new SchemaCheck(root, name);
    check.waiting.add(new Place(root, "#"));
    while (!check.waiting.isEmpty()) {
      check.visit(check.waiting.remove());
    }
  }

  /** A schema's pattern, on RE2/J, which spells JavaScript's four-digit escapes another way. */
  static Predicate<String> compile(String pattern) {
    String respelt =
        ESCAPE.matcher(pattern).replaceAll(escape -> escape.group(1) == null ? "$0" : "\\\\x{$1}");
    var regex = Regexes.compile(respelt.isEmpty() ? "^" : respelt);
    return text -> regex.matcher(text).find();
  }

  private void visit(Place place) {
    JsonNode schema = place.schema();
    if (!schema.isObject() || done.contains(schema)) {
      return;
    }
    if (!open.add(schema)) {
      throw fault(
          place,
          "{0} has a loop of $refs at {1}.",
          "Refer back only from within properties or items.",
          "");
    }
    if (open.size() > MAX_CHAIN_LENGTH) {
      throw fault(
          place, "{0} has a chain of over {2} $refs at {1}.", "Shorten it.", MAX_CHAIN_LENGTH);
    }
    checkKeywords(place);
    if (schema.has("$ref")) {
      visit(target(place));
    }
    for (var keyword : schema.properties()) {
      if (SAME_VALUE.contains(keyword.getKey())) {
        under(place, keyword.getKey()).forEach(this::visit);
      } else if (OTHER_VALUES.contains(keyword.getKey())) {
        waiting.addAll(under(place, keyword.getKey()));
      }
    }
    open.remove(schema);
    done.add(schema);
  }

  private void checkKeywords(Place place) {
    JsonNode schema = place.schema();
    boolean rebasesRefs =
        !place.pointer().equals("#")
            && !schema.path("$id").asText(schema.path("id").asText("#")).startsWith("#")
            && schema.findValue("$ref") != null;
    if (rebasesRefs || schema.has("$dynamicRef") || schema.has("$recursiveRef")) {
      throw fault(
          place,
          "{0} has a reference that is dynamic or under an $id at {1}.",
          "Use a plain $ref and no $id.",
          "");
    }
    try {
      compile(schema.path("pattern").asText());
      schema.path("patternProperties").fieldNames().forEachRemaining(SchemaCheck::compile);
    } catch (IagentException e) {
      throw fault(place, "{0} has a pattern that cannot be used at {1}.", "{2}", e.text());
    }
  }

  private Place target(Place place) {
    String ref = place.schema().path("$ref").asText();
    String quoted = Texts.cutEnd(ref, 100);
    if (!ref.equals("#") && !ref.startsWith("#/")) {
      throw fault(
          place,
          "{0} has the $ref '{2}', which is not a path within the schema, at {1}.",
          USE_DEFS,
          quoted);
    }
    try {
      String pointer = URLDecoder.decode(ref.replace("+", "%2B"), StandardCharsets.UTF_8);
      JsonNode target = root.at(pointer.substring(1));
      if (target.isObject() || target.isBoolean()) {
        return new Place(target, pointer);
      }
    } catch (IllegalArgumentException e) {
      throw fault(
          place,
          "{0} has the $ref '{2}', which has a stray %, at {1}.",
          "Write it as %25.",
          quoted);
    }
    throw fault(
        place, "{0} has the $ref '{2}', which leads to no schema, at {1}.", USE_DEFS, quoted);
  }

  private static List<Place> under(Place place, String keyword) {
    JsonNode value = place.schema().path(keyword);
    String pointer = place.pointer() + "/" + keyword;
    if (BY_NAME.contains(keyword)) {
      return value.properties().stream()
          .map(named -> new Place(named.getValue(), pointer + "/" + named.getKey()))
          .toList();
    }
    return value.isArray()
        ? IntStream.range(0, value.size())
            .mapToObj(i -> new Place(value.get(i), pointer + "/" + i))
            .toList()
        : List.of(new Place(value, pointer));
  }

  /** The templates' arguments are the schema's name, the place and the detail. */
  private IagentException fault(
      Place place, @Template String problem, @Template String remedy, Object detail) {
    return new IagentException(problem, remedy, name, Texts.cutEnd(place.pointer(), 200), detail);
  }

  private static Set<String> words(String text) {
    return Set.of(text.split(" "));
  }
}
