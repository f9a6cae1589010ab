package dev.iagent.tool.skills;

import dev.iagent.util.IagentException;
import java.nio.file.Path;

/** What came of reading one {@code SKILL.md}. */
public sealed interface Skill {
  String name();

  /** The file's path from the notebook's folder. */
  String file();

  /** A skill that can be loaded. If it {@code isHidden}, a model is not told of it. */
  record Usable(
      String name, String file, String description, String body, Path folder, boolean isHidden)
      implements Skill {}

  /**
   * A skill that is left out.
   *
   * @param modified tells one version of a faulty file from the next; 0 if the fault is elsewhere
   */
  record Broken(String name, String file, long modified, IagentException fault) implements Skill {}
}
