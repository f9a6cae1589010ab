package dev.iagent.tool.search;

import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import dev.iagent.workspace.TextFile;
import dev.iagent.workspace.Workspace;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The .gitignore rules that hold in one folder.
 *
 * @param rules those of this folder's own file, the last line first
 * @param base this folder's path from the workspace: empty, or ending in a slash
 * @param outer the rules of the folders above, which count where none of these matches
 */
record IgnoreRules(List<Rule> rules, String base, @Nullable IgnoreRules outer) {
  static final IgnoreRules NONE = new IgnoreRules(List.of(), "", null);
  private static final int MAX_FILE_SIZE = 200_000;

  record Rule(Glob glob, boolean keeps, boolean foldersOnly, boolean anchored) {
    boolean matches(String path, boolean isFolder) {
      return (isFolder || !foldersOnly)
          && glob.matches(anchored ? path : path.substring(path.lastIndexOf('/') + 1));
    }
  }

  /** These rules and those of a folder within. As in git, a linked .gitignore does not count. */
  IgnoreRules entering(Path folder, Workspace workspace, Findings findings) {
    Path file = folder.resolve(".gitignore");
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      return this;
    }
    String name = workspace.relative(file);
    try {
      TextFile text = TextFile.at(file, name);
      if (text.size() <= MAX_FILE_SIZE) {
        return new IgnoreRules(read(text), name.substring(0, name.lastIndexOf('/') + 1), this);
      }
      findings.notice("A .gitignore of over " + Texts.count(MAX_FILE_SIZE, "byte") + " is unused.");
    } catch (IOException | UncheckedIOException e) {
      findings.skip("unreadable path");
    }
    return this;
  }

  /** Judges a path, from the workspace, of something in this folder. */
  boolean ignores(String path, boolean isFolder, SearchBudget budget) {
    String local = path.substring(base.length());
    for (Rule rule : rules) {
      budget.check();
      if (rule.matches(local, isFolder)) {
        return !rule.keeps();
      }
    }
    return outer != null && outer.ignores(path, isFolder, budget);
  }

  private static List<Rule> read(TextFile file) throws IOException {
    List<Rule> rules = new ArrayList<>();
    try (var reader = new BufferedReader(file.reader(new Cancellation()))) {
      reader.lines().forEach(line -> parse(withoutEndSpaces(line)).ifPresent(rules::add));
    }
    Collections.reverse(rules);
    return rules;
  }

  private static Optional<Rule> parse(String line) {
    if (line.isEmpty() || line.startsWith("#")) {
      return Optional.empty();
    }
    boolean keeps = line.startsWith("!");
    boolean foldersOnly = line.endsWith("/");
    String pattern = line.substring(keeps ? 1 : 0, line.length() - (foldersOnly ? 1 : 0));
    try {
      Glob glob = Glob.ofGit(pattern.startsWith("/") ? pattern.substring(1) : pattern);
      return Optional.of(new Rule(glob, keeps, foldersOnly, pattern.contains("/")));
    } catch (IagentException e) {
      // Git too takes a malformed pattern to match nothing.
      return Optional.empty();
    }
  }

  private static String withoutEndSpaces(String line) {
    int end = 0;
    int i = 0;
    while (i < line.length()) {
      char c = line.charAt(i);
      i += c == '\\' ? 2 : 1;
      end = c == ' ' ? end : Math.min(i, line.length());
    }
    return line.substring(0, end);
  }
}
