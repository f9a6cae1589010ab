package dev.iagent.tool.knowledge;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A piece of a document.
 *
 * @param place its page, cell or line, or empty
 * @param heading the headings above it, or empty
 */
record Passage(String place, String heading, String text) {
  /** The text under its source, such as "notes.ipynb, cell 3, Results". */
  String cited(String document) {
    return Stream.of(document, place, heading)
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining(", ", "[Source: ", "]\n" + text));
  }
}
