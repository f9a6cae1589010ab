package dev.iagent.session;

import dev.iagent.agent.RunContext;
import dev.iagent.conversation.CellRun;
import dev.iagent.workspace.Rewindable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Where each task began and ended in a workspace's files, notes and to-dos. */
public final class Checkpoints {
  private record Stretch(
      CellRun cell, long place, Map<Rewindable, Long> from, Map<Rewindable, Long> to) {
    boolean holds(Rewindable part, long change) {
      return change >= from.getOrDefault(part, 0L) && change < to.getOrDefault(part, 0L);
    }
  }

  private final Rewindable files;
  private final Rewindable notes;
  private final Rewindable todos;
  private final List<Stretch> stretches = new ArrayList<>();
  private final Set<CellRun> deleted = new HashSet<>();

  Checkpoints(Rewindable files, Rewindable notes, Rewindable todos) {
    this.files = files;
    this.notes = notes;
    this.todos = todos;
  }

  /** Marks where a task's changes begin. Run the result to mark where they end. */
  Runnable follow(CellRun cell, long place) {
    Map<Rewindable, Long> from = now();
    return () -> add(new Stretch(cell, place, from, now()));
  }

  /**
   * As {@link #follow}, for a fork that is being applied. It undoes the later tasks' work, so those
   * tasks can from now on only be rewound together with it.
   */
  synchronized Runnable followFork(CellRun cell, long place) {
    stretches.replaceAll(
        old -> old.place() > place ? new Stretch(cell, place, old.from(), old.to()) : old);
    return follow(cell, place);
  }

  synchronized void markDeleted(List<String> cellIds) {
    stretches.stream()
        .map(Stretch::cell)
        .filter(cell -> cell.isOfAny(cellIds))
        .forEach(deleted::add);
  }

  /**
   * Takes back what a cell's earlier runs did, and the tasks after a place. The user's own calls
   * stay.
   *
   * @return what puts it all back
   */
  synchronized Runnable rewind(CellRun cell, long place, RunContext context) {
    List<Stretch> before = List.copyOf(stretches);
    if (!stretches.removeIf(stretch -> cell.repeats(stretch.cell()) || stretch.place() > place)) {
      return () -> {};
    }
    while (!stretches.isEmpty() && deleted.contains(stretches.get(stretches.size() - 1).cell())) {
      stretches.remove(stretches.size() - 1);
    }
    List<Stretch> gone = new ArrayList<>(before);
    gone.removeAll(Set.copyOf(stretches));
    Rewindable.Reverted ofFiles = revert(files, gone);
    Rewindable.Reverted ofNotes = revert(notes, gone);
    Rewindable.Reverted ofTodos = revert(todos, gone);
    if (ofFiles.count() + ofNotes.count() > 0) {
      context.notice(
          "Took back what was done to {#0} file(s) and {#1} note(s).",
          ofFiles.count(),
          ofNotes.count());
    }
    ofFiles.leftAlone().forEach((path, why) -> context.notice("Left `{0}` alone: {1}.", path, why));
    return () -> restore(before, List.of(ofFiles, ofNotes, ofTodos));
  }

  private synchronized void restore(List<Stretch> before, List<Rewindable.Reverted> reverts) {
    reverts.forEach(reverted -> reverted.restore().run());
    stretches.clear();
    stretches.addAll(before);
  }

  private synchronized void add(Stretch stretch) {
    stretches.add(stretch);
  }

  private Map<Rewindable, Long> now() {
    return Map.of(files, files.checkpoint(), notes, notes.checkpoint(), todos, todos.checkpoint());
  }

  private static Rewindable.Reverted revert(Rewindable part, List<Stretch> gone) {
    return part.revert(change -> gone.stream().anyMatch(stretch -> stretch.holds(part, change)));
  }
}
