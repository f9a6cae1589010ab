package dev.iagent.session;

import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What some {@code {{names}}} stand for, and how to put that into prose, a command or code. */
public record Values(Map<String, String> byName) {
  private static final int MAX_LENGTH = 400_000;
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d{1,3})?");

  /** The notebook's variables, over which Python's present values win. */
  public static Values of(Variables variables, Interpreter.Globals python) {
    Map<String, String> all = variables.texts();
    python
        .values()
        .forEach(
            (name, text) -> {
              if (text.length() > MAX_LENGTH && !text.equals(all.get(name))) {
                throw new IagentException(
                    name + " is longer than " + Texts.count(MAX_LENGTH, "character") + ".",
                    "Put in a part of it, or leave out the braces so that the agent looks at it in Python.");
              }
              all.put(name, text);
            });
    return new Values(all);
  }

  public String inProse(String text) {
    return Variables.expand(text, byName);
  }

  /** Each value reaches the command as a shell variable, so no text in it can be run. */
  public String inShell(String command) {
    Map<String, String> variables = new LinkedHashMap<>();
    String filled =
        fill(
            command,
            true,
            (value, quote) -> {
              String name =
                  variables.computeIfAbsent(value, any -> "value" + (variables.size() + 1));
              return quote == '"'
                  ? "${" + name + "}"
                  : quote == '\'' ? "'\"$" + name + "\"'" : "\"$" + name + "\"";
            });
    return variables.entrySet().stream()
            .map(each -> each.getValue() + "='" + each.getKey().replace("'", "'\\''") + "'; ")
            .collect(Collectors.joining())
        + filled;
  }

  /**
   * A value is a string, a part of the string that it stands in, or a number that also equals its
   * text.
   */
  public String inPython(String expression) {
    return fill(
        expression,
        false,
        (value, quote) -> {
          String escaped =
              value
                  .codePoints()
                  .mapToObj(
                      c ->
                          c < ' ' || "\\\"'{}".indexOf(c) >= 0
                              ? "\\x%02x".formatted(c)
                              : Character.toString(c))
                  .collect(Collectors.joining());
          return quote != 0
              ? escaped
              : NUMBER.matcher(value).matches()
                  ? "__number__('" + value + "')"
                  : "'" + escaped + "'";
        });
  }

  /** A value is literal text, unless it is the whole pattern. */
  public String inRegex(String pattern) {
    return Variables.REFERENCE.matcher(pattern).matches()
        ? inProse(pattern)
        : fill(pattern, false, (value, unused) -> com.google.re2j.Pattern.quote(value));
  }

  /** {@code write} is given a value, and the quotation mark that it stands within or 0. */
  private String fill(String text, boolean isShell, BiFunction<String, Character, String> write) {
    return Variables.REFERENCE
        .matcher(text)
        .replaceAll(
            found -> {
              String value = byName.get(found.group(1));
              return Matcher.quoteReplacement(
                  value == null
                      ? found.group()
                      : write.apply(value, quoteAt(text, found.start(), isShell)));
            });
  }

  private static char quoteAt(String text, int place, boolean isShell) {
    char open = 0;
    for (int i = 0; i < place; i++) {
      char next = text.charAt(i);
      if (next == '\\' && !(isShell && open == '\'')) {
        i++;
      } else if (next == open) {
        open = 0;
      } else if (open == 0 && (next == '"' || next == '\'')) {
        open = next;
      }
    }
    return open;
  }
}
