package dev.iagent.runtime;

import dev.iagent.skills.Skills;

/** The tools that come from the notebook's folder, and so outlast a change of workspace. */
final class FolderTools {
  private final Skills skills;

  FolderTools(Session session) {
    this.skills = new Skills(session.folder().resolve("skills"));
  }

  Skills skills() {
    return skills;
  }
}
