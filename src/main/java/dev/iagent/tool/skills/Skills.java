package dev.iagent.tool.skills;

import dev.iagent.agent.RunContext;
import dev.iagent.agent.Tool;
import dev.iagent.util.IagentException;
import dev.iagent.util.Spelling;
import dev.iagent.util.Texts;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The skills beside a notebook, and the tool that loads them. */
public final class Skills {
  public static final String TOOL_NAME = GetSkillTool.NAME;

  // Ours, the one that agents share, and Claude Code's.
  private static final List<String> FOLDERS = List.of("skills", ".agents/skills", ".claude/skills");

  private final List<SkillFolder> folders;
  private final Set<String> reported = new HashSet<>();

  public Skills(Path notebookFolder) {
    this.folders = FOLDERS.stream().map(name -> new SkillFolder(notebookFolder, name)).toList();
  }

  /** The folders of skills beside a notebook, but not one that is a link to elsewhere. */
  public static List<Path> foldersIn(Path notebookFolder) {
    return FOLDERS.stream()
        .map(notebookFolder::resolve)
        .filter(
            folder ->
                Files.isDirectory(folder)
                    && Workspace.real(folder).startsWith(Workspace.real(notebookFolder)))
        .toList();
  }

  /** Every skill as it is now, broken ones too. Installers copy one to several folders. */
  public List<Skill> all() {
    List<Skill> all = new ArrayList<>();
    for (SkillFolder folder : folders) {
      List<Skill.Usable> earlier = usable(all);
      in(folder).stream()
          .filter(
              skill -> earlier.stream().map(Skill::name).noneMatch(skill.name()::equalsIgnoreCase))
          .forEach(all::add);
    }
    return all;
  }

  private static List<Skill> in(SkillFolder folder) {
    Map<String, Skill> byName = new HashMap<>();
    List<Skill> all = new ArrayList<>();
    for (Skill skill : folder.read()) {
      Skill first =
          skill instanceof Skill.Usable
              ? byName.putIfAbsent(skill.name().toLowerCase(Locale.ROOT), skill)
              : null;
      all.add(first == null ? skill : namesake(skill, first));
    }
    return all;
  }

  /** The skill of a name, in any letter case; if it is broken, throws why. */
  public Skill.Usable named(String name) {
    List<Skill> all = all();
    List<Skill> matches =
        all.stream().filter(s -> s.name().equalsIgnoreCase(name.strip())).toList();
    if (!usable(matches).isEmpty()) {
      return usable(matches).get(0);
    }
    if (!matches.isEmpty() && matches.get(0) instanceof Skill.Broken broken) {
      throw broken.fault();
    }
    List<String> names = usable(all).stream().map(Skill::name).toList();
    throw new IagentException(
        "There is no skill " + Texts.cutEnd(name, 80) + ".",
        names.isEmpty()
            ? "Write one in skills/NAME/SKILL.md."
            : Spelling.suggest(name, names, "The skills are " + Texts.someOf(names, 50) + "."));
  }

  public List<Tool> tools() {
    List<Skill.Usable> usable = usable(all());
    return usable.isEmpty() ? List.of() : List.of(new GetSkillTool(usable, this::named));
  }

  /** Gives notice of each broken skill, once. */
  public synchronized void reportBroken(RunContext context) {
    for (Skill skill : all()) {
      if (skill instanceof Skill.Broken broken
          && reported.add(broken.modified() + broken.fault().problem())) {
        context.notice("A skill is left out. " + broken.fault().getMessage());
      }
    }
  }

  private static List<Skill.Usable> usable(List<Skill> skills) {
    return skills.stream()
        .filter(Skill.Usable.class::isInstance)
        .map(Skill.Usable.class::cast)
        .toList();
  }

  private static Skill namesake(Skill skill, Skill first) {
    var fault =
        new IagentException(
            skill.file() + " has the same name as " + first.file() + ".", "Rename one of them.");
    return new Skill.Broken(skill.name(), skill.file(), 0, fault);
  }
}
