package dev.iagent.tools.search;

import dev.iagent.core.IagentException;
import dev.iagent.core.Texts;
import dev.iagent.workspace.Workspace;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Goes through a folder in order of name, past what git would ignore. It follows no link. */
final class Walk {
  static final int ANY_DEPTH = Integer.MAX_VALUE;
  private static final int MOST_IN_A_FOLDER = 200_000;
  private static final Set<String> NEVER_ENTERED = Set.of(".git", ".iagent");

  private final Workspace workspace;
  private final Budget budget;
  private final Findings findings;

  /**
   * Something that was found.
   *
   * @param name its path from the workspace
   * @param local its path from where the walk began
   */
  record Entry(Path path, String name, String local, BasicFileAttributes attributes) {}

  Walk(Workspace workspace, Budget budget, Findings findings) {
    this.workspace = workspace;
    this.budget = budget;
    this.findings = findings;
  }

  /** Visits a file, or what is in a folder. What is named outright is visited even if ignored. */
  void from(String typed, int depth, Consumer<Entry> visitor) {
    Path start = workspace.resolve(typed);
    String name = workspace.relative(start);
    if (Arrays.stream(name.split("/")).anyMatch(Walk::isNeverEntered)) {
      throw new IagentException(
          "Searches leave out .git and .iagent.", "Name another folder, or use read_file.");
    }
    try {
      BasicFileAttributes attributes = attributes(start);
      if (attributes.isDirectory()) {
        descend(start, "", rulesAbove(start), depth, visitor);
      } else {
        visitor.accept(new Entry(start, name, lastName(name), attributes));
      }
    } catch (IOException e) {
      throw IagentException.couldNot("read " + name, e);
    } catch (Budget.Spent e) {
      findings.notice(Objects.requireNonNull(e.getMessage()));
    }
  }

  private IgnoreRules rulesAbove(Path folder) {
    Path parent = folder.getParent();
    return parent == null || folder.equals(workspace.root())
        ? IgnoreRules.NONE
        : rulesAbove(parent).entering(parent, workspace, findings);
  }

  private void descend(
      Path folder, String prefix, IgnoreRules outer, int depth, Consumer<Entry> visitor)
      throws IOException {
    IgnoreRules rules = outer.entering(folder, workspace, findings);
    for (Map.Entry<Path, String> child : children(folder)) {
      budget.check();
      String name = child.getValue();
      try {
        var entry =
            new Entry(child.getKey(), name, prefix + lastName(name), attributes(child.getKey()));
        boolean isFolder = entry.attributes().isDirectory();
        if (rules.ignores(name, isFolder, budget)) {
          findings.skip("git-ignored path");
          continue;
        }
        visitor.accept(entry);
        if (isFolder && depth > 1 && !isJunction(entry)) {
          descend(entry.path(), entry.local() + "/", rules, depth - 1, visitor);
        }
      } catch (IOException e) {
        findings.skip("unreadable path");
      }
    }
  }

  /** Each with its path from the workspace. */
  private List<Map.Entry<Path, String>> children(Path folder) throws IOException {
    List<Map.Entry<Path, String>> children = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
      for (Path child : stream) {
        budget.check();
        if (children.size() == MOST_IN_A_FOLDER) {
          findings.notice("Only " + Texts.count(MOST_IN_A_FOLDER, "name") + " a folder are read.");
          break;
        }
        children.add(Map.entry(child, workspace.relative(child)));
      }
    } catch (DirectoryIteratorException e) {
      throw new IOException(e);
    }
    children.removeIf(child -> isNeverEntered(lastName(child.getValue())));
    children.sort(Map.Entry.comparingByValue());
    return children;
  }

  // Windows has links that count as folders.
  private static boolean isJunction(Entry folder) {
    return folder.attributes().isOther();
  }

  private static boolean isNeverEntered(String name) {
    return NEVER_ENTERED.contains(name.toLowerCase(Locale.ROOT));
  }

  private static String lastName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private static BasicFileAttributes attributes(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
  }
}
