package dev.iagent.session.settings;

import dev.iagent.util.Text;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What the git repository around the notebook's folder offers to agents. It is outside the folder,
 * where the user may never have looked, so each part needs a yes.
 */
public record Repository(Settings settings) {
  public static final String AGENTS_FILE = "AGENTS.md";

  private static final List<String> SKILL_FOLDERS = List.of(".agents/skills", ".claude/skills");

  public List<Claim> claims() {
    return Stream.concat(nearestRules().stream(), found(SKILL_FOLDERS, Files::isDirectory))
        .map(this::claim)
        .toList();
  }

  /** The nearest AGENTS.md above the folder, if it is allowed. */
  public Optional<Path> rules() {
    return nearestRules().filter(this::isAllowed).map(this::real);
  }

  /** The folders of skills that are allowed, nearest first, as paths from the folder. */
  public List<String> skillFolders() {
    return found(SKILL_FOLDERS, Files::isDirectory).filter(this::isAllowed).toList();
  }

  private Optional<String> nearestRules() {
    return Files.isRegularFile(settings.folder().resolve(AGENTS_FILE))
        ? Optional.empty()
        : found(List.of(AGENTS_FILE), Files::isRegularFile).findFirst();
  }

  /** Looks upwards as far as .git. A link that leads out of the repository does not count. */
  private Stream<String> found(List<String> names, Predicate<Path> isOfKind) {
    List<String> paths = new ArrayList<>();
    Path folder = Workspace.real(settings.folder());
    for (int level = 1; !Files.exists(folder.resolve(".git")); level++) {
      folder = folder.getParent();
      if (folder == null) {
        return Stream.empty();
      }
      for (String name : names) {
        if (isOfKind.test(folder.resolve(name))) {
          paths.add("../".repeat(level) + name);
        }
      }
    }
    Path root = folder;
    return paths.stream().filter(path -> real(path).startsWith(root));
  }

  private boolean isAllowed(String path) {
    return settings.trustStore().allows(claim(path));
  }

  private Claim claim(String path) {
    Path real = real(path);
    Text wish =
        Text.of("The repository has instructions for the model in {0}.", FileNames.text(real));
    return new Claim(wish, "instructions " + FileNames.text(real), List.of(), List.of(real), true);
  }

  private Path real(String path) {
    return Workspace.real(Workspace.real(settings.folder()).resolve(path).normalize());
  }
}
