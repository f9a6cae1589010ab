package dev.iagent.workspace.changes;

import dev.iagent.util.AtomicFiles;
import dev.iagent.workspace.Workspace;
import java.util.Set;

/** What is not tracked, wherever it is. */
final class Skipped {
  /** Untracked folders that matter to the user, who is warned when one changes. */
  private static final Set<String> NOTABLE =
      Set.of(".git", ".hg", ".svn", ".venv", "node_modules", ".cache");

  private static final Set<String> CACHES_AND_STATE =
      Set.of(
          Workspace.STATE_FOLDER,
          ".ipynb_checkpoints",
          ".virtual_documents",
          ".jupyter_ystore.db",
          "__pycache__",
          ".mypy_cache",
          ".pytest_cache",
          ".ruff_cache",
          ".gradle",
          ".m2",
          ".npm",
          ".tox",
          ".DS_Store");

  private Skipped() {}

  static boolean isNotable(String name) {
    return NOTABLE.contains(name);
  }

  /** Drafts, Jupyter's and our own, exist only in the middle of a save. */
  static boolean isNoise(String name) {
    return CACHES_AND_STATE.contains(name)
        || name.startsWith(".~")
        || name.startsWith(AtomicFiles.DRAFT_PREFIX);
  }

  /** Whether this shows its folder to be a virtual environment or a cache, whatever its name. */
  static boolean marksItsFolder(String path) {
    return path.endsWith("/pyvenv.cfg")
        || path.endsWith("/conda-meta")
        || path.endsWith("/CACHEDIR.TAG");
  }
}
