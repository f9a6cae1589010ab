package dev.iagent.tool.search;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Goes through a folder in order of name, past what git would ignore. It follows no link. */
record Walk(Workspace workspace, SearchBudget budget, Findings findings) {
  private static final int MAX_IN_A_FOLDER = 200_000;
  private static final Set<String> NEVER_ENTERED = Set.of(".git", ".iagent");

  /** Visits a file, or what is in a folder. What is named outright is visited even if ignored. */
  void from(Path start, int depth, Consumer<WalkEntry> visitor) {

    String name = workspace.relative(start);
    boolean isSavedOutput = (name + "/").startsWith(Workspace.STATE_FOLDER + "/output/");
    if (!isSavedOutput && Arrays.stream(name.split("/")).anyMatch(Walk::isNeverEntered)) {
      throw new IagentException(
          "Searches leave out .git and .iagent.", "Name another folder, or use read_file.");
    }
    try {
      var attributes = Files.readAttributes(start, BasicFileAttributes.class, NOFOLLOW_LINKS);
      if (attributes.isDirectory()) {
        FileTree.walk(start, new Descent(start, depth, visitor));
      } else {
        visitor.accept(new WalkEntry(start, name, FileNames.name(start), attributes));
      }
    } catch (IOException e) {
      throw IagentException.couldNot(Text.of("read {0}", name), e);
    } catch (SearchBudget.Spent e) {
      findings.notice(Objects.requireNonNull(e.getMessage()));
    }
  }

  private IgnoreRules rulesAbove(Path folder) {
    Path parent = folder.getParent();
    return parent == null
            || folder.equals(workspace.root())
            || parent.endsWith(Workspace.STATE_FOLDER)
        ? IgnoreRules.NONE
        : rulesAbove(parent).entering(parent, workspace, findings);
  }

  private final class Descent implements FileTree.Visitor {
    private final Map<Path, IgnoreRules> rules = new HashMap<>();
    private final Path start;
    private final int depth;
    private final Consumer<WalkEntry> visitor;

    Descent(Path start, int depth, Consumer<WalkEntry> visitor) {
      this.start = start;
      this.depth = depth;
      this.visitor = visitor;
    }

    @Override
    public List<Path> childrenOf(Path folder) throws IOException {
      rules.put(
          folder,
          (folder.equals(start) ? rulesAbove(start) : rulesAround(folder))
              .entering(folder, workspace, findings));
      List<Path> children = FileTree.list(folder, this::isWanted, MAX_IN_A_FOLDER);
      if (children.size() == MAX_IN_A_FOLDER) {
        findings.notice("Only " + Texts.count(MAX_IN_A_FOLDER, "name") + " a folder are read.");
      }
      return children;
    }

    @Override
    public boolean visit(Path path, BasicFileAttributes attributes) {
      budget.check();
      String name = workspace.relative(path);
      if (rulesAround(path).ignores(name, attributes.isDirectory(), budget)) {
        findings.skip("git-ignored path");
        return false;
      }
      visitor.accept(new WalkEntry(path, name, FileNames.below(start, path), attributes));
      return path.getNameCount() - start.getNameCount() < depth;
    }

    @Override
    public void failed(Path path, IOException failure) {
      findings.skip("unreadable path");
    }

    private boolean isWanted(Path child) {
      budget.check();
      return !isNeverEntered(FileNames.name(child));
    }

    private IgnoreRules rulesAround(Path path) {
      return Objects.requireNonNull(rules.get(path.getParent()));
    }
  }

  private static boolean isNeverEntered(String name) {
    return NEVER_ENTERED.contains(name.toLowerCase(Locale.ROOT));
  }
}
