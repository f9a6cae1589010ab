package dev.iagent.model.rails;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.ToolSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tools that a small model is told of. All twenty would be nine tenths of its request. */
public final class FewTools {
  private record Brief(String description, Set<String> parameters) {}

  private static final Map<String, Brief> USUAL =
      Map.of(
          "read_file", new Brief("Show what a file holds.", Set.of("path")),
          "write_file",
              new Brief("Create a file, or write all of it anew.", Set.of("path", "content")),
          "edit_file",
              new Brief(
                  "Correct or remove a few words of a file.", Set.of("path", "old_str", "new_str")),
          "bash",
              new Brief(
                  "Run a command, such as python3 FILE. Use it to sort, count, filter or join.",
                  Set.of("command")),
          "calculator", new Brief("Do arithmetic, on numbers only.", Set.of("expression")),
          // With no place for a folder, it would write that into the pattern, as in a shell.
          "grep", new Brief("Find a word in all the files.", Set.of("pattern", "path")),
          "record_note", new Brief("Remember a fact.", Set.of("content")),
          "recall_notes", new Brief("Show the remembered facts.", Set.of()));
  // A task that has one of these words usually means the command.
  private static final Set<String> ALSO_COMMANDS = Set.of("python", "ls", "glob");

  private FewTools() {}

  /** The usual few in short, then any that the notebook has added or has named in its words. */
  public static List<ToolSpec> choose(
      List<ToolSpec> all, Set<String> builtIn, String instructions, List<Message> messages) {
    String words =
        messages.stream()
            .map(message -> message instanceof Message.User user ? user.prompt() : "")
            .collect(Collectors.joining("\n", instructions + "\n", ""));
    Predicate<ToolSpec> isUsual =
        tool -> USUAL.containsKey(tool.name()) && builtIn.contains(tool.name());
    Stream<ToolSpec> usual = all.stream().filter(isUsual);
    Stream<ToolSpec> others =
        all.stream()
            .filter(isUsual.negate())
            .filter(tool -> !builtIn.contains(tool.name()) || isNamed(tool.name(), words));
    return Stream.concat(usual.map(FewTools::inShort), others).toList();
  }

  private static boolean isNamed(String tool, String words) {
    String after = ALSO_COMMANDS.contains(tool) ? "`? ?(tool\\b|工具)" : "(?![\\w/]|\\.\\w)";
    return Pattern.compile("(?i)(?<![\\w./])" + tool + after).matcher(words).find();
  }

  private static ToolSpec inShort(ToolSpec tool) {
    Brief brief = Objects.requireNonNull(USUAL.get(tool.name()));
    ObjectNode schema = tool.schema().deepCopy();
    ObjectNode parameters = schema.withObjectProperty("properties").retain(brief.parameters());
    parameters.forEach(parameter -> ((ObjectNode) parameter).remove("description"));
    return new ToolSpec(
        tool.name(),
        brief.description(),
        schema,
        tool.risk(),
        tool.mainParameter(),
        tool.language(),
        tool.isLenient());
  }
}
