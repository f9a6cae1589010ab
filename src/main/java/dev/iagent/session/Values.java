package dev.iagent.session;

import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.util.IagentException;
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

  private static final Pattern NOT_PLAIN = Pattern.compile("[\\x00-\\x1f\\\\\"'{}]");

  /** The notebook's variables, over which the cells' present values win. */
  public static Values of(Variables variables, Interpreter.Globals inCells) {
    Map<String, String> all = variables.texts();
    for (var named : inCells.values().entrySet()) {
      String text = named.getValue();
      if (!text.equals(all.put(named.getKey(), text)) && text.length() > MAX_LENGTH) {
        throw new IagentException(
            "{0} is longer than {#1} character(s).",
            "Put in a part of it, or leave out the braces so that the agent looks at it in Python.",
            named.getKey(),
            MAX_LENGTH);
      }
    }
    return new Values(all);
  }

  /** Fills in the names that have a value, once; other braces are left as they are. */
  public String inProse(String text) {
    return Variables.REFERENCE
        .matcher(text)
        .replaceAll(
            found -> Matcher.quoteReplacement(byName.getOrDefault(found.group(1), found.group())));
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
        (value, quote) ->
            quote != 0
                ? escaped(value)
                : NUMBER.matcher(value).matches()
                    ? "__number__('" + value + "')"
                    : "'" + escaped(value) + "'");
  }

  /** A value is a string, or a part of the string that it stands in. */
  public String inJava(String expression) {
    return fill(
        expression,
        false,
        (value, quote) -> quote != 0 ? escaped(value) : '"' + escaped(value) + '"');
  }

  // In octal, which both languages read.
  private static String escaped(String value) {
    return NOT_PLAIN
        .matcher(value)
        .replaceAll(c -> "\\\\%03o".formatted((int) c.group().charAt(0)));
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
