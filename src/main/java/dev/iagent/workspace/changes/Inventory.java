package dev.iagent.workspace.changes;

import dev.iagent.util.Cancellation;
import dev.iagent.workspace.changes.FileVersion.Found;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The workspace as last seen, so that unchanged files need not be read again. */
final class Inventory {
  private final Map<Path, FileVersion> versions = new HashMap<>();
  private final ContentStore store;
  private String storeGeneration = "";

  Inventory(ContentStore store) {
    this.store = store;
  }

  Map<Path, FileVersion> versions() {
    return versions;
  }

  /** Takes in what has happened between cells, and returns it. Copies what has no copy yet. */
  List<Change> catchUp(Scan scan, Copier copier, Cancellation cancellation) {
    forgetLostCopies(cancellation);
    List<Found> missing = new ArrayList<>();
    for (Found found : scan.entries()) {
      FileVersion old = versions.get(found.file());
      if (old == null || !old.isKept() || !old.found().isStill(found)) {
        missing.add(found);
      } else if (old.hash() != null) {
        copier.reserve(old.size());
      }
    }
    return takeIn(missing, scan, copier, cancellation);
  }

  /** Notes where a file has gone, if it was still as last seen. */
  void held(FileVersion old) {
    versions.computeIfPresent(old.found().file(), (file, seen) -> seen.isSameAs(old) ? old : seen);
  }

  /** Takes in what a cell has done, and returns it. */
  List<Change> changesIn(Scan scan, Copier copier) {
    List<Found> changed = new ArrayList<>();
    for (Found found : scan.entries()) {
      FileVersion old = versions.get(found.file());
      if (old == null || !old.found().isStill(found)) {
        changed.add(found);
      }
    }
    return takeIn(changed, scan, copier, new Cancellation());
  }

  private List<Change> takeIn(
      List<Found> news, Scan scan, Copier copier, Cancellation cancellation) {
    List<Change> changes = new ArrayList<>();
    for (Found found : news) {
      cancellation.throwIfCancelled();
      FileVersion now = copier.copy(found);
      FileVersion old = versions.put(found.file(), now);
      if (!Change.same(old, now)) {
        changes.add(new Change(old, now));
      }
    }
    for (FileVersion old : unseenBy(scan)) {
      if (scan.covers(old.found().path())) {
        changes.add(new Change(old, null));
      }
      versions.remove(old.found().file());
    }
    return changes;
  }

  /** All of the scan has been taken in by now, so equal counts mean that nothing is gone. */
  private List<FileVersion> unseenBy(Scan scan) {
    if (versions.size() == scan.entries().size()) {
      return List.of();
    }
    Set<Path> seen = scan.entries().stream().map(Found::file).collect(Collectors.toSet());
    return versions.values().stream().filter(old -> !seen.contains(old.found().file())).toList();
  }

  /** Another kernel may have trimmed the store, or the user deleted it. */
  private void forgetLostCopies(Cancellation cancellation) {
    String generation = store.generation();
    if (!generation.equals(storeGeneration)) {
      versions
          .values()
          .removeIf(
              version -> {
                cancellation.throwIfCancelled();
                return version.hash() != null && !store.has(version.hash());
              });
      storeGeneration = generation;
    }
  }
}
