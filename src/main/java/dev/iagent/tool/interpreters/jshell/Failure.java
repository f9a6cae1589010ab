package dev.iagent.tool.interpreters.jshell;

import java.util.Map;
import java.util.Objects;

/** Code that did not run to its end. The message is the report for its author. */
final class Failure extends RuntimeException {
  private final String word;
  private final String gist;

  Failure(String word, String gist, String report) {
    super(report);
    this.word = word;
    this.gist = gist;
  }

  Failure(String word, String report) {
    this(word, report, report);
  }

  Map<String, Object> toJson() {
    return Map.of(
        "name", word,
        "message", gist.lines().findFirst().orElse(""),
        "traceback", Objects.requireNonNull(getMessage()).lines().toList());
  }
}
