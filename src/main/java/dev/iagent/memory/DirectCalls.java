package dev.iagent.memory;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The direct calls that no task has been told of yet. */
final class DirectCalls {
  static final int MOST_KEPT = 20;

  private final List<DirectCall> waiting = new ArrayList<>();

  /** Adds a call, in place of those from an earlier run of its cell. */
  void add(DirectCall call) {
    waiting.removeIf(older -> call.run().repeats(older.run()));
    waiting.add(call);
    if (waiting.size() > MOST_KEPT) {
      waiting.remove(0);
    }
  }

  void forgetCells(Collection<String> cellIds) {
    waiting.removeIf(call -> call.run().isOfAny(cellIds));
  }

  void reset(List<DirectCall> calls) {
    waiting.clear();
    waiting.addAll(calls);
  }

  List<DirectCall> all() {
    return List.copyOf(waiting);
  }

  /**
   * What a task that runs again is told of: the calls that it had before, fresh where their cells
   * have run since. Other waiting calls are from cells further down, and so from its future.
   */
  List<DirectCall> forRerun(List<DirectCall> before, CellRun rerun) {
    Set<DirectCall> calls = new LinkedHashSet<>();
    for (DirectCall old : before) {
      List<DirectCall> fresh = waiting.stream().filter(c -> c.run().repeats(old.run())).toList();
      if (!rerun.repeats(old.run())) {
        calls.addAll(fresh.isEmpty() ? List.of(old) : fresh);
      }
    }
    // News that belongs to no cell, such as that of an undo, is true wherever the task stands.
    waiting.stream()
        .filter(call -> call.run().equals(rerun) || call.run().cellId() == null)
        .forEach(calls::add);
    return List.copyOf(calls);
  }
}
