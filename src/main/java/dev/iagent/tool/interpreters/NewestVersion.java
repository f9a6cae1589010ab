package dev.iagent.tool.interpreters;

import dev.iagent.util.Text;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.function.Consumer;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.util.graph.transformer.ConflictResolver;
import org.eclipse.aether.util.graph.transformer.ConflictResolver.ConflictContext;
import org.eclipse.aether.util.graph.transformer.ConflictResolver.ConflictItem;
import org.eclipse.aether.version.Version;
import org.eclipse.aether.version.VersionConstraint;

/**
 * Chooses among versions of one library: the one that the user named, or else the newest, as Gradle
 * does. Maven takes the nearest in the tree, which may be too old for a library further down.
 */
final class NewestVersion extends ConflictResolver.VersionSelector {
  private final Consumer<Text> warn;

  NewestVersion(Consumer<Text> warn) {
    this.warn = warn;
  }

  @Override
  public void selectVersion(ConflictContext conflict) {
    Collection<ConflictItem> all = conflict.getItems();
    ConflictItem winner =
        Collections.max(
            all,
            Comparator.comparing((ConflictItem item) -> item.getDepth() == 1)
                .thenComparing(item -> all.stream().allMatch(other -> suits(item, other)))
                .thenComparing(item -> item.getNode().getVersion())
                .thenComparing(item -> -item.getDepth()));
    conflict.setWinner(winner);
    Artifact chosen = winner.getDependency().getArtifact();
    all.stream()
        .filter(item -> !suits(winner, item))
        .max(Comparator.comparing(item -> item.getNode().getVersion()))
        .ifPresent(
            unmet ->
                warn.accept(
                    Text.of(
                        "Version {1} of {0} is chosen, though another library needs {2}, and may fail.",
                        chosen.getGroupId() + ":" + chosen.getArtifactId(),
                        chosen.getVersion(),
                        unmet.getNode().getVersionConstraint().toString())));
  }

  /** A range must hold it. A plain version is taken to mean that or newer. */
  private static boolean suits(ConflictItem offered, ConflictItem need) {
    Version version = offered.getNode().getVersion();
    VersionConstraint wanted = need.getNode().getVersionConstraint();
    return wanted.getRange() == null
        ? version.compareTo(need.getNode().getVersion()) >= 0
        : wanted.containsVersion(version);
  }
}
