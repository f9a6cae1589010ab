package dev.iagent.tool.skills;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** {@code get_skill}, whose description is the list of skills. */
record GetSkillTool(List<Skill.Usable> listed, Function<String, Skill.Usable> named)
    implements Tool {
  static final String NAME = "get_skill";

  private static final int MAX_DESCRIPTION_LENGTH = 1_024;
  private static final int ALL_DESCRIPTIONS = 16_000;
  private static final int MAX_LISTED = 200;
  private static final int MAX_FILES = 50;
  private static final int MAX_FILE_DEPTH = 4;

  @Override
  public ToolSpec spec() {
    return ToolSpec.named(
            NAME,
            "Load a skill's instructions. Do so before a task that one of these fits:" + list())
        .required("skill_name", "The skill's name.")
        .readOnly()
        .build();
  }

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) throws IOException {
    Skill.Usable skill = named.apply(arguments.path("skill_name").asText());
    return ToolResult.ok(
        Text.of("{#0} line(s)", skill.body().lines().count()),
        skill.body() + "\n\n" + files(skill));
  }

  private String list() {
    int shown = Math.min(listed.size(), MAX_LISTED);
    int share = Math.min(MAX_DESCRIPTION_LENGTH, ALL_DESCRIPTIONS / shown);
    var list = new StringBuilder();
    for (Skill.Usable skill : listed.subList(0, shown)) {
      list.append("\n- " + skill.name() + ": " + Texts.cutEnd(skill.description(), share));
    }
    int more = listed.size() - shown;
    return list + (more == 0 ? "" : "\n(and " + Texts.count(more, "other") + ")");
  }

  // The full path differs between machines, so it is given only where there is a file to open.
  private static String files(Skill.Usable skill) throws IOException {
    List<String> files = otherFiles(skill.folder().toRealPath());
    return files.isEmpty()
        ? "(From " + skill.file() + ". Its folder has no other files.)"
        : "(This skill's paths start from %s, which also has: %s. Outside the workspace, use bash.)"
            .formatted(FileNames.text(skill.folder().normalize()), Text.someOf(files, MAX_FILES));
  }

  private static List<String> otherFiles(Path folder) throws IOException {
    List<String> names = new ArrayList<>();
    FileTree.walk(
        folder,
        (path, attributes) -> {
          boolean hidden = FileNames.name(path).startsWith(".");
          if (!hidden && Files.isRegularFile(path) && !SkillFolder.isSkillFile(path)) {
            names.add(FileNames.below(folder, path));
          }
          return !hidden && folder.relativize(path).getNameCount() < MAX_FILE_DEPTH;
        });
    return names;
  }
}
