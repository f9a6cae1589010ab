package dev.iagent.tool.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.iagent.util.Credentials;
import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import dev.iagent.workspace.FileNames;
import java.io.File;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in the variables of one entry, and notes which it looked up and which it left. */
final class Placeholders {
  // $NAME counts only as a whole value or a path's start, as passwords and shell scripts have
  // dollars too.
  private static final Pattern ANY =
      Pattern.compile(
          "\\$\\{([^{}]*+)}|\\{((?:env|file):[^{}]*+)}"
              + "|(?<=^|^Bearer |^--[\\w-]{1,40}=)\\$([A-Z_][A-Z0-9_]*+)(?=$|/)");
  private static final Pattern VARIABLE = Pattern.compile("(?s)(?:env:)?(\\w++)(?::-(.*))?");

  private final ServerEnvironment environment;
  private final JsonNode inputs;
  private final Set<String> lookedUp = new LinkedHashSet<>();
  private final Set<String> left = new LinkedHashSet<>();
  private long added;

  Placeholders(ServerEnvironment environment, JsonNode inputs) {
    this.environment = environment;
    this.inputs = inputs;
  }

  static boolean areIn(String text) {
    return ANY.matcher(text).find();
  }

  /** A {@code ${NAME}} that is not set is an error. */
  String fill(String text) {
    return fill(
        text,
        found -> {
          Optional<String> value = value(inside(found), this::lookUp);
          Matcher variable = VARIABLE.matcher(inside(found));
          if (value.isEmpty() && variable.matches() && found.group(3) == null) {
            throw new IagentException(
                "The variable {0} is not set.",
                "Set it in .env, then run %mcp --restart.", variable.group(1));
          }
          return value.orElseGet(() -> leave(found));
        });
  }

  /**
   * A variable that is not set stays, since a shell or the program may fill it from {@code own}.
   */
  String fillArgument(String text, Map<String, String> own) {
    Function<String, Optional<String>> variables =
        name -> Optional.ofNullable(own.get(name)).or(() -> lookUp(name));
    return fill(
        text,
        found ->
            own.containsKey(inside(found)) && lookUp(inside(found)).isEmpty()
                ? found.group()
                : value(inside(found), variables).orElseGet(() -> leave(found)));
  }

  Optional<String> lookUp(String name) {
    lookedUp.add(name);
    Optional<String> value = environment.variables().apply(name);
    value.ifPresent(found -> Credentials.learn(name, found, environment.secrets()));
    return value;
  }

  Set<String> lookedUp() {
    return Set.copyOf(lookedUp);
  }

  /** Those that the server gets as they are written. */
  List<String> left() {
    return List.copyOf(left);
  }

  private String fill(String text, Function<MatchResult, String> filling) {
    return ANY.matcher(text)
        .replaceAll(
            found -> {
              String value = filling.apply(found);
              added += value.length();
              if (added > McpFile.MAX_BYTES) {
                throw new IagentException("Its variables come to over 1 MB.", "Shorten them.");
              }
              return Matcher.quoteReplacement(value);
            });
  }

  private Optional<String> value(String reference, Function<String, Optional<String>> variables) {
    if (reference.startsWith("input:")) {
      return Optional.of(input(reference.substring("input:".length())));
    }
    if (reference.startsWith("file:")) {
      throw new IagentException(
          "iagent does not fill in {file:…}.",
          "Set a variable in its place in .env, then run %mcp --restart.");
    }
    Matcher variable = VARIABLE.matcher(reference);
    if (!variable.matches()) {
      return predefined(reference);
    }
    return predefined(variable.group(1))
        .or(() -> variables.apply(variable.group(1)))
        .or(() -> Optional.ofNullable(variable.group(2)));
  }

  private Optional<String> predefined(String name) {
    return switch (name) {
      case "workspaceFolder", "workspaceRoot", "cwd", "PWD", "CLAUDE_PROJECT_DIR" ->
          Optional.of(FileNames.text(environment.project()));
      case "workspaceFolderBasename" -> Optional.of(FileNames.name(environment.project()));
      case "userHome" -> Optional.of(environment.userHome());
      case "pathSeparator", "/" -> Optional.of(File.separator);
      default -> Optional.empty();
    };
  }

  /** VS Code asks for these. Here a server must be known in full before anybody is asked. */
  private String input(String id) {
    String name = id.replaceAll("\\W", "_").toUpperCase(Locale.ROOT);
    JsonNode declared =
        inputs
            .valueStream()
            .filter(input -> input.path("id").asText().equals(id))
            .findFirst()
            .orElse(MissingNode.getInstance());
    String value = lookUp(name).orElse(declared.path("default").textValue());
    if (value == null) {
      throw new IagentException(
          "The input {0} has no value.", "Set {1} in .env, then run %mcp --restart.", id, name);
    }
    if (declared.path("password").asBoolean()) {
      environment.secrets().add(value);
    }
    return value;
  }

  private String leave(MatchResult found) {
    // What only looks like $NAME may be part of a password.
    left.add(Texts.cutEnd(environment.secrets().mask(found.group()), 60));
    return found.group();
  }

  private static String inside(MatchResult found) {
    return found.group().replaceAll("^\\$?\\{?|}$", "");
  }
}
