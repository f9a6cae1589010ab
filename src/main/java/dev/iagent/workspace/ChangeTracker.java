package dev.iagent.workspace;

import dev.iagent.core.Cancellation;
import dev.iagent.core.FileChange;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a cell did to the workspace, by whatever means, by comparing a scan before its first
 * write with one at its end. Only files whose metadata has changed are read.
 */
public final class ChangeTracker {
  private static final Limits LIMITS = new Limits(150_000, 512L << 20);
  private static final Duration SCAN_TIME = Duration.ofSeconds(3);
  private static final Duration COPY_TIME_FIRST = Duration.ofSeconds(3);
  private static final Duration COPY_TIME = Duration.ofMillis(700);

  /**
   * What a cell changed.
   *
   * @param files in order of path; a link's content is its target, and a new mode is a change
   * @param notices sentences on what was not tracked or not kept
   */
  public record Changes(List<FileChange> files, List<String> notices) {
    public Changes {
      files = List.copyOf(files);
      notices = List.copyOf(notices);
    }
  }

  record Limits(int entries, long storeBytes) {}

  private final Workspace workspace;
  private final Path home;
  private final Limits limits;
  private final ContentStore store;
  private final Set<Path> ignored = new HashSet<>();
  private final Notices notices = new Notices();

  /** The files as last seen, which spares reading them again. */
  private final Map<String, FileVersion> known = new HashMap<>();

  private String storeGeneration = "";
  private boolean hasBacklog;
  private @Nullable Scan baseline;

  public ChangeTracker(Workspace workspace, Path home) {
    this(workspace, home, LIMITS);
  }

  ChangeTracker(Workspace workspace, Path home, Limits limits) {
    this.workspace = workspace;
    this.home = home;
    this.limits = limits;
    this.store = new ContentStore(home.resolve("undo"), limits.storeBytes());
    ignore(home);
    ignore(home.resolve("undo"));
  }

  /** Leaves out a file or folder that the kernel itself writes during a run, like a recording. */
  public synchronized void ignore(Path path) {
    try {
      ignored.add(Workspace.followLinks(path.toAbsolutePath()));
    } catch (IOException e) {
      // No scan can reach it either.
    }
  }

  /** Takes the cell's baseline, unless it has one. */
  public synchronized void beforeWrite(Cancellation cancellation) {
    if (baseline != null) {
      return;
    }
    Scan scan = scan(Set.of(), 1, cancellation);
    known.keySet().retainAll(scan.files().keySet());
    // A backlog is worked off a little in each cell, so that only the first one waits long.
    Copier copier = copier(scan, hasBacklog ? COPY_TIME : COPY_TIME_FIRST);
    forgetLostCopies();
    copyWhatIsMissing(scan, copier, cancellation);
    trimStore(copier);
    hasBacklog = copier.passedOver() > 0;
    notices.onBaseline(copier.passedOver());
    workspace.activity().clear();
    baseline = scan;
  }

  /** Ends the cell and says what it changed. An interrupt does not stop this. */
  public synchronized Changes finish() {
    Scan before = baseline;
    if (before == null) {
      return new Changes(List.of(), List.of());
    }
    baseline = null;
    // With twice the limits, it sees all that the baseline did, and what is new.
    Scan after = scan(before.leftOut(), 2, new Cancellation());
    List<FileChange> changes = new ArrayList<>(deletions(after));
    changes.addAll(creationsAndEdits(after));
    changes.removeIf(change -> !workspace.activity().explains(change));
    changes.sort(Comparator.comparing(FileChange::path));
    notices.onChanges(changes);
    return new Changes(changes, notices.take());
  }

  private Scan scan(Set<String> skipped, int allowance, Cancellation cancellation) {
    var reach = new Scan.Limits(limits.entries() * allowance, SCAN_TIME.multipliedBy(allowance));
    Scan scan = Scan.of(workspace.root(), ignored, skipped, reach, cancellation);
    scan.firstTooLarge().ifPresent(notices::onHugeFolder);
    return scan;
  }

  // Half of the store is left for changes and for other workspaces.
  private Copier copier(Scan scan, Duration time) {
    return new Copier(store, scan.started(), limits.storeBytes() / 2, time);
  }

  private void copyWhatIsMissing(Scan scan, Copier copier, Cancellation cancellation) {
    Map<String, Scan.Found> missing = new LinkedHashMap<>();
    for (var entry : scan.files().entrySet()) {
      FileVersion version = known.get(entry.getKey());
      if (version != null && version.hash() != null && isCurrent(version, entry.getValue())) {
        copier.reserve(version.size());
      } else {
        missing.put(entry.getKey(), entry.getValue());
      }
    }
    for (var entry : missing.entrySet()) {
      cancellation.throwIfCancelled();
      known.put(entry.getKey(), copier.copy(entry.getValue()));
    }
  }

  private List<FileChange> deletions(Scan after) {
    return known.entrySet().stream()
        .filter(entry -> !after.files().containsKey(entry.getKey()) && after.covers(entry.getKey()))
        .filter(entry -> !isIgnored(entry.getKey()))
        .map(entry -> new FileChange(entry.getKey(), entry.getValue(), null))
        .toList();
  }

  private List<FileChange> creationsAndEdits(Scan after) {
    var copier = copier(after, COPY_TIME);
    List<FileChange> changes = new ArrayList<>();
    for (var entry : after.files().entrySet()) {
      FileVersion old = known.get(entry.getKey());
      if (old == null || !isCurrent(old, entry.getValue())) {
        FileVersion now = copier.copy(entry.getValue());
        known.put(entry.getKey(), now);
        if (old == null || !old.isSameAs(now)) {
          changes.add(new FileChange(entry.getKey(), old, now));
        }
      }
    }
    copier.failure().ifPresent(failure -> notices.onStoreFailure(home, failure));
    return changes;
  }

  private boolean isIgnored(String path) {
    return ignored.stream().anyMatch(place -> workspace.relative(place).equals(path));
  }

  private static boolean isCurrent(FileVersion version, Scan.Found found) {
    return version.settled() && version.stat().equals(found.stat());
  }

  /** Another kernel may have trimmed the store, or the user deleted it. */
  private void forgetLostCopies() {
    String generation = store.generation();
    if (!generation.equals(storeGeneration)) {
      known.values().removeIf(version -> version.hash() == null || !store.has(version.hash()));
      storeGeneration = generation;
    }
  }

  private void trimStore(Copier copier) {
    if (copier.failure().isPresent()) {
      notices.onStoreFailure(home, copier.failure().get());
      return;
    }
    try {
      store.trim(() -> known.values().stream().map(FileVersion::hash).collect(Collectors.toSet()));
    } catch (IOException e) {
      notices.onStoreFailure(home, e);
    }
  }
}
