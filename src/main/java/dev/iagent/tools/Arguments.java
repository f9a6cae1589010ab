package dev.iagent.tools;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.core.IagentException;

/** Checks that a parameter's type alone does not make. */
public final class Arguments {
  private Arguments() {}

  /** An optional whole number that must be 1 or more. */
  public static long positive(JsonNode arguments, String name, long otherwise) {
    // Through a double, a number too large for a long becomes the largest one.
    long value = arguments.has(name) ? (long) arguments.path(name).asDouble() : otherwise;
    if (value < 1) {
      throw new IagentException(
          name + " must be 1 or more, not " + value + ".", "Raise it, or leave it out.");
    }
    return value;
  }
}
