package dev.iagent.workspace.changes;

import dev.iagent.agent.FileChange;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Text;
import dev.iagent.workspace.Attic;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.Rewindable;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What this kernel's cells did to one workspace, to be taken back and done again. */
public final class Undo implements Rewindable {
  private static final int MAX_NAMED = 20;

  /**
   * What an undo or a redo did. After an interrupt it is a part, and the rest is still to be had.
   *
   * @param files in order of path
   * @param folders those that were made, removed or given another mode
   * @param leftAlone for each path that stays as it was, why: "it has been changed since"
   * @param canRetry whether a failure that may pass has left the rest for another try
   * @param attic holds what it removed or overwrote, if anything
   */
  public record Reversed(
      List<FileChange> files,
      List<String> folders,
      Map<String, Text> leftAlone,
      boolean canRetry,
      Optional<Path> attic) {
    public boolean changedAnything() {
      return !files.isEmpty() || !folders.isEmpty();
    }

    /** One sentence for each reason. */
    public List<Text> leftAloneInWords() {
      return byReason().entrySet().stream()
          .map(
              group ->
                  Text.of(
                      "Left alone ({0}): {1}.",
                      group.getKey(), Text.someOf(group.getValue(), MAX_NAMED)))
          .toList();
    }

    /** What was left alone, by reason. */
    public Map<Text, List<String>> byReason() {
      Map<Text, List<String>> paths = new LinkedHashMap<>();
      leftAlone.forEach(
          (path, why) -> paths.computeIfAbsent(why, any -> new ArrayList<>()).add(path));
      return paths;
    }
  }

  /** The changes of one task or direct call. A cell may have several. */
  private record Batch(long serial, long cell, List<Change> changes, List<String> untracked) {}

  // Its lock is this class's too. It reads the batches when it trims the store, and must not trim
  // in the middle of an undo.
  private final ChangeTracker tracker;
  private final Deque<Batch> done = new ArrayDeque<>();
  private final Deque<Batch> undone = new ArrayDeque<>();
  private long nextSerial;
  // Cells that destroyed something with no copy. Undo deletes nothing that they wrote, since that
  // may be all that is left of it.
  private final Set<Long> lossyCells = new HashSet<>();

  public Undo(ChangeTracker tracker) {
    this.tracker = tracker;
    tracker.spare(
        () ->
            Stream.concat(done.stream(), undone.stream())
                .flatMap(step -> step.changes().stream())
                .flatMap(Change::versions));
  }

  /** Adds to what a cell did. After any change, nothing can be redone. */
  public void record(long cellSerial, ChangeTracker.Changes changes) {
    synchronized (tracker) {
      if (!changes.all().isEmpty() || !changes.untracked().isEmpty()) {
        done.push(new Batch(nextSerial++, cellSerial, changes.all(), changes.untracked()));
        undone.clear();
        if (changes.lostUntracked()) {
          lossyCells.add(cellSerial);
        }
      }
    }
  }

  public boolean canUndo() {
    synchronized (tracker) {
      return !done.isEmpty();
    }
  }

  public boolean canRedo() {
    synchronized (tracker) {
      return !undone.isEmpty();
    }
  }

  /** Takes back the last cell that changed anything. */
  public Reversed undo(Cancellation cancellation) {
    synchronized (tracker) {
      return takeBack(done, undone, ofLatestCell(done), cancellation);
    }
  }

  /** Takes back the last undo. */
  public Reversed redo(Cancellation cancellation) {
    synchronized (tracker) {
      return reverse(undone, done, ofLatestCell(undone), Set.of(), cancellation);
    }
  }

  /** Makes the files those of another moment, as a change that can be undone. */
  public Reversed put(PastFiles past, long cellSerial, Cancellation cancellation) {
    synchronized (tracker) {
      Copier copier = tracker.unhurriedCopier();
      List<Change> since = new ArrayList<>();
      past.versions.forEach(
          (path, version) -> {
            FileVersion then = version.map(old -> old.in(tracker.workspace())).orElse(null);
            FileVersion now =
                copier
                    .copyNow(path, FileNames.resolve(tracker.workspace().root(), path))
                    .orElse(null);
            if (!Change.same(then, now)) {
              since.add(new Change(then, now));
            }
          });
      undone.clear();
      var batch = new Batch(nextSerial++, cellSerial, since, List.of());
      Reversed outcome =
          reverse(new ArrayDeque<>(List.of(batch)), done, any -> true, Set.of(), cancellation);
      past.unknown.forEach(
          path -> outcome.leftAlone().putIfAbsent(path, Text.of("no copy was kept")));
      return outcome;
    }
  }

  @Override
  public long checkpoint() {
    synchronized (tracker) {
      return nextSerial;
    }
  }

  /** Takes back the chosen changes, even part of a cell's. %redo cannot restore them. */
  @Override
  public Reverted revert(LongPredicate marks) {
    synchronized (tracker) {
      Deque<Batch> chosen = new ArrayDeque<>(done);
      chosen.removeIf(step -> !marks.test(step.serial()));
      done.removeIf(step -> marks.test(step.serial()));
      undone.clear();
      Deque<Batch> gone = new ArrayDeque<>();
      Reversed outcome = takeBack(chosen, gone, step -> true, new Cancellation());
      // What a failure has left can still be undone.
      chosen.descendingIterator().forEachRemaining(done::push);
      return new Reverted(outcome.files().size(), outcome.leftAlone(), () -> restore(gone));
    }
  }

  private void restore(Deque<Batch> gone) {
    synchronized (tracker) {
      reverse(gone, done, step -> true, Set.of(), new Cancellation());
    }
  }

  private static Predicate<Batch> ofLatestCell(Deque<Batch> steps) {
    Batch latest = steps.peek();
    return step -> latest != null && step.cell() == latest.cell();
  }

  private Reversed takeBack(
      Deque<Batch> from, Deque<Batch> to, Predicate<Batch> chosen, Cancellation cancellation) {
    // Only now is it known, since the store may have been trimmed meanwhile.
    from.stream()
        .takeWhile(chosen)
        .filter(step -> step.changes().stream().anyMatch(Change::isLoss))
        .forEach(step -> lossyCells.add(step.cell()));
    return reverse(from, to, chosen, lossyCells, cancellation);
  }

  private Reversed reverse(
      Deque<Batch> from,
      Deque<Batch> to,
      Predicate<Batch> chosen,
      Set<Long> lossy,
      Cancellation cancellation) {
    Attic attic = tracker.newAttic();
    Map<String, Text> leftAlone = new TreeMap<>();
    Map<String, Change> net = new TreeMap<>();
    boolean failed = false;
    while (!from.isEmpty()
        && chosen.test(from.element())
        && !cancellation.isCancelled()
        && !failed) {
      Batch step = from.element();
      var reversal = new Reversal(tracker.unhurriedCopier(), attic, cancellation, leftAlone);
      List<Change> made = reversal.takeBack(step.changes(), lossy.contains(step.cell()));
      tracker.reversed(made);
      step.untracked().forEach(path -> leftAlone.putIfAbsent(path, Text.of("it is not tracked")));
      if (!made.isEmpty()) {
        to.push(new Batch(step.serial(), step.cell(), made, List.of()));
      }
      made.forEach(change -> net.merge(change.path(), change, Change::then));
      failed = reversal.hasFailed();
      if (!cancellation.isCancelled() && !failed) {
        from.pop();
      }
    }
    List<FileChange> files =
        net.values().stream().flatMap(change -> change.ofFile().stream()).toList();
    List<String> folders =
        net.values().stream().filter(Change::involvesFolder).map(Change::path).toList();
    return new Reversed(files, folders, leftAlone, failed, attic.folder());
  }
}
