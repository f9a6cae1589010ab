package dev.iagent.session;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The notebook's variables, which {@code {{name}}} puts into a task. */
public final class Variables {
  private static final String NAME = "[\\p{L}_][\\p{L}\\p{N}_]*";
  static final Pattern REFERENCE = Pattern.compile("\\{\\{ *(" + NAME + ") *}}");

  private final Map<String, Interpreter.Variable> values = new LinkedHashMap<>();
  private long assignments;

  public static boolean isName(String name) {
    return name.matches(NAME);
  }

  public static void checkName(String name) {
    if (!isName(name)) {
      throw new IagentException(
          "'{0}' cannot be a variable's name.",
          "Use letters, digits and _, and do not start with a digit.", Texts.cutEnd(name, 80));
    }
  }

  public void set(String name, String text) {
    set(name, TextNode.valueOf(text));
  }

  public synchronized void set(String name, JsonNode value) {
    checkName(name);
    values.put(name, new Interpreter.Variable(value, ++assignments));
  }

  public synchronized void remove(String name) {
    values.remove(name);
  }

  synchronized Map<String, Interpreter.Variable> values() {
    return new LinkedHashMap<>(values);
  }

  /** The values as a task would hold them: text as it is, all else as JSON. */
  public synchronized Map<String, String> texts() {
    Map<String, String> texts = new LinkedHashMap<>();
    values.forEach(
        (name, set) ->
            texts.put(
                name, set.value().isTextual() ? set.value().asText() : set.value().toString()));
    return texts;
  }

  /** The names that a text refers to. */
  public static Set<String> namesIn(String text) {
    return REFERENCE
        .matcher(text)
        .results()
        .map(found -> found.group(1))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** An independent copy. */
  synchronized Variables copy() {
    var copy = new Variables();
    copy.values.putAll(values);
    copy.assignments = assignments;
    return copy;
  }
}
