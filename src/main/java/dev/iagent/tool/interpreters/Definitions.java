package dev.iagent.tool.interpreters;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The tools and hooks that cells have defined, in any language. They can be listed while code is
 * running.
 */
public final class Definitions {
  /** What a function was marked as. */
  enum Role {
    TOOL,
    BEFORE,
    AFTER
  }

  private record Key(boolean isTool, String name) {}

  private final Map<Key, Definition> all = Collections.synchronizedMap(new LinkedHashMap<>());

  /** The names of the tools and of the hooks. */
  public List<String> names() {
    return List.copyOf(all.keySet()).stream().map(Key::name).toList();
  }

  /** Takes away the tool or the hook of a name, and returns whether there was one. */
  public boolean remove(String name) {
    return all.keySet().removeIf(key -> key.name().equals(name));
  }

  /** In the order in which their names were first defined. */
  List<Definition> of(Role role) {
    return List.copyOf(all.values()).stream().filter(each -> each.role() == role).toList();
  }

  /** Adds or replaces a tool or a hook, and returns a few words that say so. */
  Text adopt(JsonNode message, String language, ChildLink home) {
    var definition = Definition.read(message, language, home);
    boolean isTool = definition.role() == Role.TOOL;
    if (isTool) {
      definition.checkNames();
    }
    boolean isNew = all.put(new Key(isTool, definition.spec().name()), definition) == null;
    return isTool
        ? Text.of(
            isNew ? "defined the tool {0}" : "replaced the tool {0}", definition.spec().signature())
        : Text.of(isNew ? "defined the hook {0}" : "replaced the hook {0}", definition.function());
  }

  /** Says which have ended with their process. They stay listed, to explain themselves. */
  Optional<Text> lostWith(ChildLink ended) {
    List<String> lost =
        List.copyOf(all.values()).stream()
            .filter(definition -> definition.home().equals(ended))
            .map(Definition::function)
            .toList();
    return lost.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Text.of("to get its tools back, run the cells that define {0}", Text.someOf(lost, 20)));
  }

  /**
   * A function that a cell has marked.
   *
   * @param function its name in the code, which may not be the tool's
   * @param home the process that holds it
   */
  record Definition(Role role, ToolSpec spec, String function, String language, ChildLink home) {
    // What every provider accepts.
    private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_-]{0,63}");

    static Definition read(JsonNode message, String language, ChildLink home) {
      var spec =
          ToolSpec.of(
              message.path("name").asText(),
              message.path("description").asText(),
              message.path("schema"),
              ToolSpec.Risk.declared(
                  message.path("read_only").asBoolean(), message.path("approve").asBoolean()));
      Role role =
          switch (message.path("role").asText()) {
            case "before" -> Role.BEFORE;
            case "after" -> Role.AFTER;
            default -> Role.TOOL;
          };
      return new Definition(role, spec, message.path("function").asText(), language, home);
    }

    /** Providers would refuse every request that offered a tool with a wrong name. */
    void checkNames() {
      for (String name :
          Stream.concat(Stream.of(spec.name()), spec.parameters().stream()).toList()) {
        if (!NAME.matcher(name).matches()) {
          throw new IagentException(
              "{0} is not a tool: providers refuse the name \"{1}\".",
              "Use up to 64 of a-z, A-Z, 0-9, _ and -, starting with a letter; descriptions may be in any language.",
              function,
              Texts.cutEnd(name, 80));
        }
      }
    }
  }
}
