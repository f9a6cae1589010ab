package dev.iagent.workspace.changes;

import dev.iagent.agent.FileChange;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.workspace.Attic;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.changes.Scan.TimeLimit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what tools did to the workspace, by comparing a look before each call with one after it. So
 * what the user saves between calls is never a tool's. Only files whose metadata has changed are
 * read.
 */
public final class ChangeTracker {
  private static final Limits LIMITS = new Limits(150_000, 512L << 20);
  private static final Duration SCAN_TIME = Duration.ofSeconds(3);
  private static final Duration COPY_TIME = Duration.ofSeconds(3);
  private static final Duration BACKLOG_TIME = Duration.ofMillis(1500);
  private static final Duration TIME_AFTER_INTERRUPT = Duration.ofMillis(800);

  /**
   * What tools changed, with sentences on what was not tracked or not kept.
   *
   * @param lostUntracked whether something is gone from a place that is not tracked
   */
  public record Changes(
      List<Change> all, List<String> untracked, boolean lostUntracked, List<Text> notices) {
    /** In order of path; a link's content is its target, and a new mode is a change. */
    public List<FileChange> files() {
      return all.stream().flatMap(change -> change.ofFile().stream()).toList();
    }
  }

  record Limits(int entries, long storeBytes) {}

  private record Baseline(Scan scan, Uncovered uncovered, Cancellation cancellation) {}

  private final Workspace workspace;
  private final Path home;
  private final Limits limits;
  private final ContentStore store;
  private final Inventory inventory;
  private final Authors authors;
  private final FileHistory history = new FileHistory();
  private final Set<Path> ignored = new HashSet<>();
  private final Notices notices = new Notices();
  private final Map<String, Change> pending = new TreeMap<>();
  private final Set<String> untracked = new TreeSet<>();
  private boolean lostUntracked;
  private Supplier<Stream<FileVersion>> spared = Stream::empty;
  private boolean hasBacklog;
  private boolean hasCopiedInCell;
  private int calls;
  private boolean hasUnseenCall;
  private @Nullable Scan lastScan;
  private @Nullable Baseline baseline;

  public ChangeTracker(Workspace workspace, Path home, Authors authors) {
    this(workspace, home, authors, LIMITS);
  }

  ChangeTracker(Workspace workspace, Path home, Authors authors, Limits limits) {
    this.workspace = workspace;
    this.home = home;
    this.authors = authors;
    this.limits = limits;
    this.store = new ContentStore(home.resolve("undo"), limits.storeBytes());
    this.inventory = new Inventory(store);
    ignore(home);
    ignore(home.resolve("undo"));
  }

  /** Leaves out a file or folder that the kernel itself writes during a run, like a recording. */
  public synchronized void ignore(Path path) {
    if (ignored.add(Workspace.real(path))) {
      lastScan = null;
    }
  }

  /**
   * Watches the whole workspace until the result is closed. Calls that overlap are watched as one.
   */
  public synchronized Cancellation.Registration watchAll(Cancellation cancellation) {
    if (calls == 0) {
      baseline = takeBaseline(null, cancellation);
    }
    calls++;
    return this::endCall;
  }

  /** Runs a call that writes one file, while no other such call of any kernel does. */
  public ToolResult watchFile(Path file, Cancellation cancellation, Io.Call<ToolResult> call)
      throws IOException {
    return EditLock.holding(
        home, file, cancellation, () -> compareAround(file, cancellation, call));
  }

  /** Says what tools have changed since this was last called. */
  public synchronized Changes finish() {
    collectSoFar();

    if (calls == 0 && authors.hadBackground()) {
      var time = new TimeLimit(new Cancellation(), Duration.ZERO);
      nameBackgroundChanges(scan(Set.of(), 1, time), time);
    }
    List<Change> changes = List.copyOf(pending.values());
    notices.onChanges(changes, List.copyOf(untracked));
    var all = new Changes(changes, List.copyOf(untracked), lostUntracked, notices.take());
    pending.clear();
    untracked.clear();
    lostUntracked = false;
    hasCopiedInCell = false;
    return all;
  }

  /** This moment, to come back to. */
  public synchronized FileHistory.Mark mark() {
    if (hasUnseenCall) {
      collectSoFar();
    }
    return history.mark();
  }

  /** What tools change outside a task is the user's own work. */
  public void setInTask(boolean isInTask) {
    history.setInTask(isInTask);
  }

  /** Whether a moment is one of this workspace's. */
  public boolean knows(FileHistory.Mark moment) {
    return moment.history().equals(history);
  }

  /** How the files differed from today's, at a moment of the task that began at {@code start}. */
  public synchronized PastFiles at(
      FileHistory.Mark start, FileHistory.Mark moment, Cancellation cancellation) {
    if (baseline == null) {
      takeBaseline(null, cancellation);
    } else {
      collectSoFar();
    }
    Map<String, FileVersion> present = new HashMap<>();
    inventory.versions().values().stream()
        .filter(now -> !authors.isOwnNotebook(now.found().file()))
        .forEach(now -> present.put(now.found().path(), now));
    return history.at(start, moment, present);
  }

  /** Saves the files that are too large for the store, so that they outlive this workspace. */
  public void holdLargeFiles() {
    Io.run(Text.of("keep the large files"), () -> history.holdUnkept(newAttic()));
  }

  Workspace workspace() {
    return workspace;
  }

  /** Names the copies that trimming the store should keep, the most important first. */
  synchronized void spare(Supplier<Stream<FileVersion>> versions) {
    spared = versions;
  }

  /** Notes what an undo wrote, so that it is not taken for a background command's work. */
  synchronized void reversed(List<Change> made) {
    made.forEach(change -> authors.wrote(change.path()));
    made.forEach(history::reversed);
  }

  Attic newAttic() {
    return new Attic(home);
  }

  Copier unhurriedCopier() {
    return new Copier(store, limits.storeBytes() / 2, () -> false);
  }

  /**
   * Collects the changes so far while a call is still running, as when a cell's code starts a task.
   */
  private void collectSoFar() {
    if (baseline != null && !baseline.cancellation().isCancelled()) {
      Cancellation cancellation = baseline.cancellation();
      Scan after = compareWithBaseline();
      // A scan that saw everything serves as the next baseline too.
      boolean isWhole = after.leftOut().isEmpty() && after.entries().size() <= limits.entries();
      baseline = takeBaseline(isWhole ? after : null, cancellation);
    }
  }

  private void looked(Scan scan, List<Change> found) {
    history.looked(
        scan.started(),
        found.stream()
            .filter(
                change -> !ignored.contains(change.file()) && !authors.isOwnNotebook(change.file()))
            .toList());
  }

  private Baseline takeBaseline(@Nullable Scan fresh, Cancellation cancellation) {
    var time = new TimeLimit(cancellation, Duration.ZERO);
    Scan scan = fresh == null ? scan(Set.of(), 1, time) : fresh;
    cancellation.throwIfCancelled();
    if (authors.hadBackground()) {
      nameBackgroundChanges(scan, time);
    }
    // A backlog is worked off a little in each cell, so that only the first one waits long.
    Copier copier =
        copier(
            time.allow(hasBacklog ? BACKLOG_TIME.dividedBy(hasCopiedInCell ? 10 : 1) : COPY_TIME));
    looked(scan, inventory.catchUp(scan, copier, cancellation));
    finishCopying(copier, cancellation);
    cancellation.throwIfCancelled();
    hasBacklog = copier.passedOver() > 0;
    hasCopiedInCell = true;
    scan.firstTooLarge().ifPresent(notices::onHugeFolder);
    notices.onBaseline(copier.passedOver());
    authors.looked();
    return new Baseline(scan, new Uncovered(workspace.root(), scan), cancellation);
  }

  private synchronized void endCall() {
    hasUnseenCall = true;
    if (--calls == 0 && baseline != null) {
      compareWithBaseline();
    }
  }

  /** Scans again, and keeps what has changed. After an interrupt it gets only a moment for that. */
  private Scan compareWithBaseline() {
    Baseline start = Objects.requireNonNull(baseline);
    baseline = null;
    hasUnseenCall = false;
    var time = new TimeLimit(start.cancellation(), TIME_AFTER_INTERRUPT);
    // With twice the limits, it sees all that the baseline did, and what is new.
    Scan after = scan(start.scan().leftOut(), 2, time);
    Copier copier = copier(time.allow(COPY_TIME));
    List<Change> changes = new ArrayList<>();
    List<Change> users = new ArrayList<>();
    for (Change change : inventory.changesIn(after, copier)) {
      if (!ignored.contains(change.file())) {
        (authors.isUsers(change, start.scan().started()) ? users : changes).add(change);
      }
    }
    looked(after, users);
    Set<String> touched = start.uncovered().touchedBy(changes, after);
    untracked.addAll(touched);
    touched.forEach(history::touched);
    lostUntracked |= start.uncovered().lostAny(changes, after);
    changes.removeIf(change -> start.uncovered().hides(change, after));
    changes.forEach(change -> copier.renew(change.before()));
    copier.failure().ifPresent(failure -> notices.onStoreFailure(home, failure));
    changes.forEach(this::keep);
    authors.looked();
    return after;
  }

  private synchronized ToolResult compareAround(
      Path file, Cancellation cancellation, Io.Call<ToolResult> call) throws IOException {
    authors.wrote(workspace.relative(file));
    Copier copier = unhurriedCopier();
    Map<Path, Optional<FileVersion>> before = new HashMap<>();
    for (Path path = file;
        path != null && (path.equals(file) || Files.notExists(path));
        path = path.getParent()) {
      before.put(path, copier.copyNow(workspace.relative(path), path));
    }
    FileVersion unkept =
        before
            .getOrDefault(file, Optional.empty())
            .filter(old -> old.stat().isFile() && !old.isKept() && copier.failure().isEmpty())
            .orElse(null);
    Attic attic = newAttic();
    Path held = unkept == null ? null : attic.hold(unkept.found().path(), file);
    try {
      return call.get();
    } finally {
      if (unkept != null && held != null) {
        if (copier.copyNow("", file).filter(unkept::looksLike).isPresent()) {
          attic.folder().ifPresent(FileTree::discard); // The call has left the file as it was.
          before.remove(file);
        } else {
          before.put(file, Optional.of(unkept.heldAt(held)));
          inventory.held(unkept.heldAt(held));
          notices.onHeld(unkept.found().path(), held);
        }
      }
      // Inside a command, the look after that command finds the change.
      if (baseline == null || !baseline.scan().sees(workspace.relative(file))) {
        before.forEach((path, old) -> keep(old.orElse(null), path, copier));
      } else {
        hasUnseenCall = true;
      }
      finishCopying(copier, cancellation);
    }
  }

  private void keep(@Nullable FileVersion old, Path file, Copier copier) {
    FileVersion now = copier.copyNow(workspace.relative(file), file).orElse(null);
    if (!Change.same(old, now) && !ignored.contains(file)) {
      keep(new Change(old, now));
    }
  }

  /** If the user has saved the file since a tool last changed it, undo stops at their version. */
  private void keep(Change change) {
    history.changed(change);
    pending.merge(
        change.path(),
        change,
        (first, second) ->
            Change.same(first.after(), second.before()) ? first.then(second) : second);
  }

  private void nameBackgroundChanges(Scan scan, TimeLimit time) {
    List<Change> changes = inventory.changesIn(scan, copier(time.allow(BACKLOG_TIME)));

    looked(scan, changes);
    changes.removeIf(change -> ignored.contains(change.file()) || authors.isKnown(change));
    notices.onBackground(changes);
    authors.looked();
  }

  private Scan scan(Set<String> skipped, int allowance, TimeLimit time) {
    time.allow(SCAN_TIME.multipliedBy(allowance));
    lastScan =
        new Scan(inventory.versions(), ignored, limits.entries() * allowance, time)
            .after(lastScan)
            .walk(workspace.root(), skipped);
    return lastScan;
  }

  // Half of the store is left for changes and for other workspaces.
  private Copier copier(TimeLimit time) {
    return new Copier(store, limits.storeBytes() / 2, time::isOver);
  }

  private void finishCopying(Copier copier, Cancellation cancellation) {
    if (copier.failure().isPresent()) {
      notices.onStoreFailure(home, copier.failure().get());
      return;
    }
    try {
      store.trim(
          () ->
              Stream.of(
                      pending.values().stream().flatMap(Change::versions),
                      inventory.versions().values().stream(),
                      spared.get(),
                      history.versions())
                  .flatMap(versions -> versions)
                  .map(FileVersion::hash)
                  .filter(Objects::nonNull),
          cancellation);
    } catch (IOException e) {
      notices.onStoreFailure(home, IagentException.reason(e));
    }
  }
}
