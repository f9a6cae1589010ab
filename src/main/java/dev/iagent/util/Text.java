package dev.iagent.util;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Something to say to a person: an English template and its arguments. It is put into words only
 * when it is shown, so that the template can be translated whole.
 *
 * <p>{@code {0}} stands for the first argument. {@code {#0}} is a count: it is written as 1,200,
 * and the next {@code (s)} is an s unless it is 1. An argument that is a Text is translated too.
 */
public record Text(String template, List<Object> arguments) {
  public static final Text NONE = new Text("", List.of());
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(#?)(\\d{1,6})}|\\(s\\)");

  public static Text of(@Template String template, @Nullable Object... arguments) {
    return new Text(template, Arrays.stream(arguments).map(Text::frozen).toList());
  }

  /** Somebody else's words, such as a server's, or a name. They are never translated. */
  public static Text verbatim(String words) {
    return words.isEmpty() ? NONE : of("{0}", words);
  }

  /** Reads what {@link #toJson} wrote. A plain string is somebody's own words. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Text fromJson(JsonNode json) {
    if (!json.isObject()) {
      return verbatim(json.asText());
    }
    return new Text(
        json.path("template").asText(),
        json.path("arguments")
            .valueStream()
            .<Object>map(
                each ->
                    each.isObject()
                        ? fromJson(each)
                        : each.isNumber() ? each.numberValue() : each.asText())
            .toList());
  }

  /** As JSON, it can still be translated when it is read back. */
  public JsonNode toJson() {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("template", template);
    ArrayNode all = json.putArray("arguments");
    for (Object each : arguments) {
      all.add(
          each instanceof Text inner
              ? inner.toJson()
              : each instanceof Number number
                  ? json.numberNode(number.longValue())
                  : json.textNode(each.toString()));
    }
    return json;
  }

  /** The parts that are not empty, with a mark such as " · " or a line break between them. */
  public static Text join(String separator, List<Text> parts) {
    List<Object> said = List.copyOf(parts.stream().filter(part -> !part.isEmpty()).toList());
    return new Text(
        IntStream.range(0, said.size()).mapToObj(i -> "{" + i + "}").collect(joining(separator)),
        said);
  }

  /** "a, b", or past the limit "a, b, c and 7 others". */
  public static Text someOf(List<String> names, int limit) {
    String named = String.join(", ", names.subList(0, Math.min(limit, names.size())));
    return names.size() <= limit
        ? verbatim(named)
        : of("{0} and {#1} other(s)", named, names.size() - limit);
  }

  /** This sentence, and then another. */
  public Text then(Text next) {
    return isEmpty() ? next : next.isEmpty() ? this : of("{0} {1}", this, next);
  }

  public boolean isEmpty() {
    return template.isEmpty();
  }

  /** Changes the words among the arguments, as to mask a key. */
  public Text mapWords(UnaryOperator<String> change) {
    UnaryOperator<Object> each =
        argument ->
            argument instanceof Text inner
                ? inner.mapWords(change)
                : argument instanceof String words ? change.apply(words) : argument;
    return new Text(template, arguments.stream().map(each).toList());
  }

  /** With each template, the arguments' too, replaced by its translation or another wording. */
  public Text in(UnaryOperator<String> wording) {
    return new Text(
        wording.apply(template),
        arguments.stream()
            .map(each -> each instanceof Text inner ? inner.in(wording) : each)
            .toList());
  }

  /** As a model is told it, and as a recording or a log keeps it. */
  public String english() {
    return toString();
  }

  /** By its English, so that one read back from a log equals the one that was written. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Text text && english().equals(text.english());
  }

  @Override
  public int hashCode() {
    return english().hashCode();
  }

  @Override
  public String toString() {
    if (arguments.isEmpty()) {
      return template;
    }
    var words = new StringBuilder();
    Matcher place = PLACEHOLDER.matcher(template);
    String ending = "(s)";
    while (place.find()) {
      place.appendReplacement(words, "");
      Object argument = place.group(2) == null ? ending : argument(place);
      if ("#".equals(place.group(1)) && argument instanceof Number count) {
        ending = count.longValue() == 1 ? "" : "s";
        argument = Texts.number(count.longValue());
      }
      words.append(argument);
    }
    return place.appendTail(words).toString();
  }

  // A recording that was edited by hand may lack one.
  private Object argument(Matcher place) {
    int index = Integer.parseInt(place.group(2));
    return index < arguments.size() ? arguments.get(index) : place.group();
  }

  /** A Text is shown later, and may be stored, so it holds nothing that could change. */
  private static Object frozen(@Nullable Object argument) {
    return argument instanceof Text || argument instanceof Integer || argument instanceof Long
        ? argument
        : String.valueOf(argument);
  }
}
