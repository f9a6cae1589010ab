package dev.iagent.workspace.changes;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What a command did in the places that its two scans did not look into. */
record Uncovered(Scan before, Glance glanceBefore, Scan after, Glance glanceAfter) {
  /** The places that are known to have changed, or that only the second scan missed. */
  Set<String> touchedBy(List<Change> changes) {
    Set<String> touched = new TreeSet<>();
    changes.stream().filter(this::hides).forEach(change -> touched.add(change.path() + "/"));
    Stream.concat(
            after.leftOut().stream().filter(prefix -> !before.leftOut().contains(prefix)),
            after.skipped().stream()
                .filter(folder -> !before.skipped().contains(folder) && before.covers(folder))
                .map(folder -> folder + "/"))
        .forEach(prefix -> touched.add(prefix.isEmpty() ? "./" : prefix));
    before.skipped().stream()
        .filter(
            folder ->
                !Objects.equals(glanceBefore.files().get(folder), glanceAfter.files().get(folder))
                    || (after.covers(folder + "/") && !after.skipped().contains(folder)))
        .forEach(folder -> touched.add(folder + "/"));
    return touched;
  }

  /** Whether a folder came or went with contents unseen, so that there is no taking it back. */
  boolean hides(Change change) {
    return (change.before() == null && after.leftOut().contains(change.path() + "/"))
        || (change.after() == null && before.leftOut().contains(change.path() + "/"));
  }

  /** Whether anything has gone from there. The files of git come and go in ordinary use. */
  boolean lostAny(List<Change> changes) {
    return changes.stream().anyMatch(change -> change.after() == null && hides(change))
        || glanceBefore.files().entrySet().stream()
            .filter(
                folder ->
                    !folder.getKey().endsWith(".git") || !after.skipped().contains(folder.getKey()))
            .flatMap(folder -> folder.getValue().keySet().stream())
            .anyMatch(file -> Files.notExists(file, NOFOLLOW_LINKS));
  }
}
