package dev.iagent.grammar;

import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The cell that papermill injects: {@code # Parameters}, then shell-quoted assignments. */
public final class Parameters {
  private static final Pattern HEADING = Pattern.compile("\\s*#\\h*[Pp]arameters\\h*\\R");
  private static final Pattern SKIPPED = Pattern.compile("(?:\\s++|#.*+)*+");
  private static final Pattern NAME = Pattern.compile("([\\p{L}_][\\p{L}\\p{N}_]*)\\h*=\\h*");

  private Parameters() {}

  /** The variables that a cell sets; empty if it is not such a cell. */
  public static Optional<Map<String, String>> parse(String code) {
    Matcher heading = HEADING.matcher(code);
    if (!heading.lookingAt()) {
      return Optional.empty();
    }
    Map<String, String> values = new LinkedHashMap<>();
    String rest = skip(code.substring(heading.end()).replace("\r\n", "\n"));
    for (Matcher name = NAME.matcher(rest); name.lookingAt(); name = NAME.matcher(rest)) {
      String after = rest.substring(name.end());
      var words = new Words(after);
      values.put(name.group(1), after.startsWith("\n") ? "" : words.next());
      rest = skip(words.rest());
    }
    if (!values.isEmpty() && !rest.isEmpty()) {
      throw new IagentException(
          "In a # Parameters cell, this is not name=value: {0}",
          "Quote a value that has spaces, and put anything else in another cell.",
          Texts.cutEnd(rest.lines().findFirst().orElse(""), 60));
    }
    return values.isEmpty() ? Optional.empty() : Optional.of(values);
  }

  private static String skip(String text) {
    return SKIPPED.matcher(text).replaceFirst("");
  }
}
