package dev.iagent.session.settings;

import dev.iagent.session.settings.Layer.Assignment;
import dev.iagent.util.IagentException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a {@code .env} file. Other programs share it, so one bad line spoils no other. */
public final class DotEnv {
  private static final int MAX_VALUE_LENGTH = 1_000_000;
  private static final Pattern NAME =
      Pattern.compile("\\h*+(?:export\\h++)?+([\\w.-]*+)\\h*+(=\\h*+)?");
  private static final Pattern BLANK_OR_COMMENT = Pattern.compile("(?s)\\h*+(#.*)?");
  private static final Pattern COMMENT = Pattern.compile("(?<=\\h)#");
  private static final Pattern ESCAPE = Pattern.compile("\\\\([n\"\\\\])");
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(\\w++)(?::-([^{}]*+))?}");

  private final String text;
  private final Map<String, String> environment;
  private final Map<String, String> earlier = new HashMap<>();
  private int position;

  private DotEnv(String text, Map<String, String> environment) {
    this.text = text.replaceAll("\r\n?", "\n");
    this.environment = environment;
  }

  /** Every assignment in order, with {@code ${NAME}} filled in. A bad line has no value. */
  static List<Assignment> parse(String text, Map<String, String> environment) {
    return new DotEnv(text, environment).assignments();
  }

  /** The variables for a program. It would miss one, so here a bad line is an error. */
  public static Map<String, String> variables(
      String text, Map<String, String> environment, String fileName) {
    Map<String, String> variables = new LinkedHashMap<>();
    for (Assignment each : parse(text, environment)) {
      if (each.value() == null || !each.name().matches("[A-Za-z_]\\w*")) {
        throw new IagentException(
            "Line " + each.line() + " of " + fileName + " is not NAME=value.", "Correct it.");
      }
      variables.put(each.name(), each.value());
    }
    return variables;
  }

  private List<Assignment> assignments() {
    List<Assignment> found = new ArrayList<>();
    int line = 1;
    while (position < text.length()) {
      int start = position;
      if (isBlankOrComment(start)) {
        position = endOfLine(start);
      } else {
        found.add(assignment(line));
      }
      line += 1 + (int) text.substring(start, position).chars().filter(c -> c == '\n').count();
      position++;
    }
    return found;
  }

  private Assignment assignment(int line) {
    Matcher head = NAME.matcher(text).region(position, text.length());
    position = endOfLine(position);
    String name = head.lookingAt() ? head.group(1) : "";
    String value = name.isEmpty() || head.group(2) == null ? null : valueAt(head.end());
    if (value != null) {
      earlier.put(name, value);
    }
    return new Assignment(name, value, line);
  }

  private @Nullable String valueAt(int start) {
    if (text.startsWith("\"", start) || text.startsWith("'", start)) {
      return quotedAt(start);
    }
    Matcher comment = COMMENT.matcher(text).region(start, position).useTransparentBounds(true);
    return expand(text.substring(start, comment.find() ? comment.start() : position).strip());
  }

  private @Nullable String quotedAt(int open) {
    char quote = text.charAt(open);
    int close = open + 1;
    while (close < text.length() && text.charAt(close) != quote) {
      close += quote == '"' && text.charAt(close) == '\\' ? 2 : 1;
    }
    if (close >= text.length() || !isBlankOrComment(close + 1)) {
      return null;
    }
    position = endOfLine(close);
    String inner = text.substring(open + 1, close);
    return quote == '\''
        ? inner
        : expand(ESCAPE.matcher(inner).replaceAll(m -> m.group(1).equals("n") ? "\n" : "$1"));
  }

  private @Nullable String expand(String value) {
    var expanded = new StringBuilder();
    Matcher reference = REFERENCE.matcher(value);
    while (reference.find()) {
      String fallback = Objects.requireNonNullElse(reference.group(2), "");
      String name = reference.group(1);
      reference.appendReplacement(expanded, "");
      expanded.append(environment.getOrDefault(name, earlier.getOrDefault(name, fallback)));
      if (expanded.length() > MAX_VALUE_LENGTH) {
        return null;
      }
    }
    return reference.appendTail(expanded).toString();
  }

  private boolean isBlankOrComment(int from) {
    return BLANK_OR_COMMENT.matcher(text).region(from, endOfLine(from)).matches();
  }

  private int endOfLine(int from) {
    int end = text.indexOf('\n', from);
    return end < 0 ? text.length() : end;
  }
}
