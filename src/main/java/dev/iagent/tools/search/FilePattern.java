package dev.iagent.tools.search;

import dev.iagent.core.IagentException;
import java.nio.file.Path;

/**
 * A glob as a model types it, for paths from the folder that is searched.
 *
 * @param depth how many folders deep a match can lie
 */
record FilePattern(Glob glob, boolean foldersOnly, int depth) {
  static FilePattern of(String typed, Path folder) {
    String inside = folder.toString().replace('\\', '/') + "/";
    String pattern = typed.startsWith(inside) ? typed.substring(inside.length()) : typed;
    if (pattern.isBlank()) {
      throw new IagentException("The file pattern is empty.", "Use one such as **/*.py.");
    }
    if (pattern.matches("(?s)(/|~/|[A-Za-z]:[/\\\\]).*")
        || ("/" + pattern + "/").contains("/../")) {
      throw new IagentException(
          "The file pattern leads outside the folder that is searched.",
          "Use one with no .. and no / at its start, such as src/**/*.py.");
    }
    String plain = pattern.replaceFirst("^\\./", "").replaceFirst("/$", "");
    int depth = plain.contains("**") ? Walk.ANY_DEPTH : plain.split("/", -1).length;
    return new FilePattern(Glob.ofShell(plain), pattern.endsWith("/"), depth);
  }

  boolean matches(Walk.Entry entry) {
    return (!foldersOnly || entry.attributes().isDirectory()) && glob.matches(entry.local());
  }
}
