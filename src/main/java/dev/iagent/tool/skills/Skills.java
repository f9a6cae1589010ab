package dev.iagent.tool.skills;

import dev.iagent.agent.RunContext;
import dev.iagent.agent.Tool;
import dev.iagent.util.IagentException;
import dev.iagent.util.Lists;
import dev.iagent.util.Spelling;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The skills beside a notebook, and the tool that loads them. */
public final class Skills {
  public static final String TOOL_NAME = GetSkillTool.NAME;

  // Ours, the one that agents share, and Claude Code's.
  private static final List<String> FOLDERS = List.of("skills", ".agents/skills", ".claude/skills");

  private final Path notebookFolder;
  private final Supplier<List<String>> above;
  private final Map<String, SkillFolder> folders = new ConcurrentHashMap<>();
  private final Set<String> reported = new HashSet<>();

  /** {@code above} gives further folders of skills, as paths from the notebook's. */
  public Skills(Path notebookFolder, Supplier<List<String>> above) {
    this.notebookFolder = notebookFolder;
    this.above = above;
  }

  /**
   * The folders of skills above a notebook and beside it, but not a link from there to elsewhere.
   */
  public static List<Path> foldersIn(Path notebookFolder, List<String> above) {
    Path real = Workspace.real(notebookFolder);
    return Stream.concat(
            FOLDERS.stream()
                .map(notebookFolder::resolve)
                .filter(
                    folder -> Files.isDirectory(folder) && Workspace.real(folder).startsWith(real)),
            above.stream().map(name -> real.resolve(name).normalize()))
        .toList();
  }

  /** Every skill as it is now, broken ones too. Installers copy one to several folders. */
  public List<Skill> all() {
    List<Skill> all = new ArrayList<>();
    Map<String, Skill> first = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : Lists.join(FOLDERS, above.get())) {
      Path base = FOLDERS.contains(name) ? notebookFolder : Workspace.real(notebookFolder);
      SkillFolder folder = folders.computeIfAbsent(name, unused -> new SkillFolder(base, name));
      for (Skill skill :
          folder.read().stream().filter(each -> !first.containsKey(each.name())).toList()) {
        Skill other = skill instanceof Skill.Usable ? first.putIfAbsent(skill.name(), skill) : null;
        all.add(other == null ? skill : namesake(skill, other));
      }
    }
    return all;
  }

  /** The skill of a name, in any letter case; if it is broken, throws why. */
  public Skill.Usable named(String name) {
    return named(name, all());
  }

  private static Skill.Usable named(String name, List<Skill> all) {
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
        Text.of("There is no skill {0}.", Texts.cutEnd(name, 80)),
        names.isEmpty()
            ? Text.of("Write one in skills/NAME/SKILL.md.")
            : Spelling.suggest(
                name, names, Text.of("The skills are {0}.", Text.someOf(names, 50))));
  }

  public List<Tool> tools() {
    List<Skill.Usable> usable = usable(forModel());
    return usable.isEmpty()
        ? List.of()
        : List.of(new GetSkillTool(usable, name -> named(name, forModel())));
  }

  private List<Skill> forModel() {
    return all().stream()
        .filter(skill -> !(skill instanceof Skill.Usable usable && usable.isHidden()))
        .toList();
  }

  /** Gives notice of each broken skill, once. */
  public synchronized void reportBroken(RunContext context) {
    for (Skill skill : all()) {
      if (skill instanceof Skill.Broken broken
          && reported.add(broken.modified() + broken.fault().problem().english())) {
        context.notice("A skill is left out. {0}", broken.fault().text());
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
            "{0} has the same name as {1}.", "Rename one of them.", skill.file(), first.file());
    return new Skill.Broken(skill.name(), skill.file(), 0, fault);
  }
}
