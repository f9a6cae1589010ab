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
  private static final String END = "\\h*+(?:#.*)?$";
  private static final String NAME = "\\h*+(?:export\\h++)?+(?<name>[\\w.-]*+)";
  private static final String EQUALS = "(?<=[\\w.-])\\h*+=\\h*+";
  private static final String SINGLE = "'(?<single>[^']*+)'" + END;
  private static final String DOUBLE = "\"(?<double>(?:[^\"\\\\]++|\\\\(?s:.))*+)\"" + END;
  private static final String BARE = "(?![\"'])(?<bare>.*?)(?:(?<=\\h)#.*)?$";
  // Any line that is not blank or a comment. A value in quotes may take more lines.
  private static final Pattern LINE =
      Pattern.compile(
          "(?md)^(?!%s)%s(?:%s(?:%s|%s|%s)|.*)".formatted(END, NAME, EQUALS, SINGLE, DOUBLE, BARE));
  private static final Pattern ESCAPE = Pattern.compile("\\\\([n\"\\\\])");
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(\\w++)(?::-([^{}]*+))?}");

  private DotEnv() {}

  /** Every assignment in order, with {@code ${NAME}} filled in. A bad line has no value. */
  static List<Assignment> parse(String saved, Map<String, String> environment) {
    String text = saved.replaceAll("\r\n?", "\n");
    List<Assignment> found = new ArrayList<>();
    Map<String, String> known = new HashMap<>(environment);
    int number = 1;
    int counted = 0;
    for (Matcher line = LINE.matcher(text); line.find(); counted = line.start()) {
      number += (int) text.substring(counted, line.start()).lines().count();
      String name = line.group("name");
      String value = value(line, known);
      if (value != null && !environment.containsKey(name)) {
        known.put(name, value);
      }
      found.add(new Assignment(name, value, number));
    }
    return found;
  }

  /** The variables for a program. It would miss one, so here a bad line is an error. */
  public static Map<String, String> variables(
      String text, Map<String, String> environment, String fileName) {
    Map<String, String> variables = new LinkedHashMap<>();
    for (Assignment each : parse(text, environment)) {
      if (each.value() == null || !each.name().matches("[A-Za-z_]\\w*")) {
        throw new IagentException(
            "Line {0} of {1} is not NAME=value.", "Correct it.", each.line(), fileName);
      }
      variables.put(each.name(), each.value());
    }
    return variables;
  }

  private static @Nullable String value(Matcher line, Map<String, String> known) {
    if (line.group("double") != null) {
      Matcher escape = ESCAPE.matcher(line.group("double"));
      return expand(escape.replaceAll(found -> found.group(1).equals("n") ? "\n" : "$1"), known);
    }
    String bare = line.group("bare");
    return bare == null ? line.group("single") : expand(bare.strip(), known);
  }

  private static @Nullable String expand(String value, Map<String, String> known) {
    var expanded = new StringBuilder();
    Matcher reference = REFERENCE.matcher(value);
    while (reference.find()) {
      String fallback = Objects.requireNonNullElse(reference.group(2), "");
      reference.appendReplacement(expanded, "");
      expanded.append(known.getOrDefault(reference.group(1), fallback));
      if (expanded.length() > MAX_VALUE_LENGTH) {
        return null;
      }
    }
    return reference.appendTail(expanded).toString();
  }
}
