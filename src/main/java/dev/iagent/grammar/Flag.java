package dev.iagent.grammar;

import dev.iagent.util.Template;
import dev.iagent.util.Text;

/**
 * A flag of a magic.
 *
 * @param name without its dashes
 * @param value what it takes, as help shows it: "" for nothing, and in [brackets] if optional
 */
public record Flag(String name, String value, Text meaning) {
  public Flag(String name, String value, @Template String meaning) {
    this(name, value, Text.of(meaning));
  }

  public String typed() {
    return "--" + name;
  }

  public boolean takesValue() {
    return !value.isEmpty();
  }

  boolean needsValue() {
    return takesValue() && !value.startsWith("[");
  }
}
