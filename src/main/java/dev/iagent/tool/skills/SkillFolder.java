package dev.iagent.tool.skills;

import dev.iagent.util.IagentException;
import dev.iagent.util.Lists;
import dev.iagent.util.Text;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the skills in a folder, and reads each again only once its file has changed. */
final class SkillFolder {
  private static final String FILE_NAME = "SKILL.md";
  private static final int MAX_DEPTH = 2;

  private record Version(Path file, long size, long modified) {}

  private final Path notebookFolder;
  private final Path root;
  private Map<Version, Skill> known = Map.of();

  SkillFolder(Path notebookFolder, String name) {
    this.notebookFolder = notebookFolder;
    this.root = notebookFolder.resolve(name);
  }

  /** Every skill, in the order of the folders' names. */
  synchronized List<Skill> read() {
    Map<Version, Skill> now = new LinkedHashMap<>();
    List<Skill> unlisted = new ArrayList<>();
    entries(root, unlisted).forEach(folder -> look(folder, MAX_DEPTH, now, unlisted));
    known = now;
    return Lists.join(now.values(), unlisted);
  }

  /** A folder is one skill, or else a group of them. */
  private void look(Path folder, int levels, Map<Version, Skill> found, List<Skill> unlisted) {
    List<Path> entries = entries(folder, unlisted);
    Path file = entries.stream().filter(SkillFolder::isSkillFile).findFirst().orElse(null);
    if (file != null) {
      var version = new Version(file, file.toFile().length(), file.toFile().lastModified());
      Skill old = known.get(version);
      // A broken one is tried again, since mending a file's permissions makes no new version.
      found.put(
          version, old instanceof Skill.Usable ? old : SkillFile.read(folder, file, name(file)));
    } else if (levels > 1) {
      entries.forEach(entry -> look(entry, levels - 1, found, unlisted));
    }
  }

  private List<Path> entries(Path folder, List<Skill> unlisted) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try {
      return FileTree.list(
          folder, entry -> !FileNames.name(entry).startsWith("."), Integer.MAX_VALUE);
    } catch (IOException e) {
      var fault = IagentException.couldNot(Text.of("read {0}", name(folder)), e);
      unlisted.add(new Skill.Broken(FileNames.name(folder), name(folder), 0, fault));
      return List.of();
    }
  }

  private String name(Path path) {
    return FileNames.below(notebookFolder, path);
  }

  static boolean isSkillFile(Path file) {
    return FileNames.name(file).equalsIgnoreCase(FILE_NAME);
  }
}
