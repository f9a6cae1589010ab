package dev.iagent.grammar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Texts;
import dev.iagent.util.schema.Coercion;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tool call as people type it: {@code NAME k=v k="v w"} or {@code NAME {json}}.
 *
 * @param arguments a JSON object, not yet checked; values typed as {@code k=v} are mostly text
 */
public record ToolCallSyntax(String tool, String arguments) {
  private static final Pattern AFTER_NAME = Pattern.compile("[\\h{｛]");
  private static final List<String> BODY_PARAMETERS = List.of("content", "command", "code");

  /** The tool's name, with which the line starts. */
  public static String toolIn(String line) {
    return Keyboards.plain(AFTER_NAME.split(line.strip(), 2)[0]);
  }

  /**
   * Reads a call of {@code tool}.
   *
   * @param body the value of the tool's main text parameter, if it was given as a cell's body
   */
  public static ToolCallSyntax parse(String line, @Nullable String body, ToolSpec tool) {
    var words = new Words(line.strip().substring(tool.name().length()));
    if (words.peek().matches("[{｛].*") && body == null) {
      return new ToolCallSyntax(tool.name(), Keyboards.plainJson(words.rest()));
    }
    ObjectNode arguments = Json.object();
    for (String word : words.toList()) {
      Words.Pair pair = Words.Pair.of(word).orElseThrow(() -> notAPair(word, tool));
      put(arguments, pair.name(), value(pair, line, tool));
    }
    if (body != null) {
      put(arguments, bodyParameter(tool, arguments), TextNode.valueOf(body));
    }
    return new ToolCallSyntax(tool.name(), arguments.toString());
  }

  /** With no type to go by, a value that is not in quotes is what it looks like. */
  private static JsonNode value(Words.Pair pair, String line, ToolSpec tool) {
    if (tool.parameter(pair.name()).path("type").asText().matches("integer|number|boolean")) {
      return TextNode.valueOf(Keyboards.plain(pair.value()));
    }
    boolean isBare = line.contains(pair.name() + "=" + pair.value());
    JsonNode meant =
        isBare && new Coercion(tool.schema()).types(tool.parameter(pair.name())).isEmpty()
            ? Json.parseOrMissing(pair.value())
            : MissingNode.getInstance();
    return meant.isMissingNode() || meant.isNull() ? TextNode.valueOf(pair.value()) : meant;
  }

  private static void put(ObjectNode arguments, String name, JsonNode value) {
    if (arguments.has(name)) {
      throw new IagentException("The parameter {0} is given twice.", "Leave one out.", name);
    }
    arguments.set(name, value);
  }

  private static String bodyParameter(ToolSpec tool, ObjectNode given) {
    return Stream.concat(
            BODY_PARAMETERS.stream().filter(tool.parameters()::contains),
            tool.required().stream().filter(name -> !given.has(name)))
        .findFirst()
        .orElseThrow(
            () ->
                new IagentException(
                    "{0} has no parameter left to take the cell's body.",
                    "Use %tool, with one %.", tool.name()));
  }

  private static IagentException notAPair(String word, ToolSpec tool) {
    return new IagentException(
        "'{0}' is not of the form name=value.",
        "Name each parameter of {1}, and quote a value that has spaces.",
        Texts.cutEnd(word, 60),
        tool.signature());
  }
}
