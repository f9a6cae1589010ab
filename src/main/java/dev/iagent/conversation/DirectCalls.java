package dev.iagent.conversation;

import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The direct calls that no task has been told of yet. */
final class DirectCalls {
  static final int MAX_KEPT = 20;

  private final List<Call> waiting = new ArrayList<>();

  /** Adds a call, in place of those from an earlier run of its cell. */
  void add(Call call) {
    waiting.removeIf(older -> call.run().repeats(older.run()));
    waiting.add(call);
    if (waiting.size() > MAX_KEPT) {
      waiting.remove(0);
    }
  }

  /** The calls that one run of a cell has made. */
  List<Call> madeIn(CellRun run) {
    return waiting.stream().filter(call -> call.run().equals(run)).toList();
  }

  /** Forgets every failed cell but {@code last}. */
  void keepFailedCell(@Nullable Call last) {
    waiting.removeIf(call -> call.isCell() && !call.equals(last));
  }

  void forgetCells(Collection<String> cellIds) {
    waiting.removeIf(call -> call.run().isOfAny(cellIds));
  }

  void reset(List<Call> calls) {
    waiting.clear();
    waiting.addAll(calls);
  }

  List<Call> all() {
    return List.copyOf(waiting);
  }

  /**
   * The calls that a task is told of when it runs again. They are those that it had before, updated
   * if their cells have run since. Other waiting calls come from later cells, and are left out.
   */
  List<Call> forRerun(List<Call> before, CellRun rerun) {
    Set<Call> calls = new LinkedHashSet<>();
    for (Call old : before) {
      List<Call> fresh = waiting.stream().filter(c -> c.run().repeats(old.run())).toList();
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

  /**
   * A {@code %tool} or {@code !} call, as the next task is told of it.
   *
   * @param report the call and its result, cut short
   * @param isCell whether it is no call, but the Python or Java cell that failed last
   */
  record Call(CellRun run, String report, boolean isCell) {
    private static final int ARGUMENT_CHARACTERS = 400;
    private static final int RESULT_CHARACTERS = 2_000;

    static Call of(CellRun run, ToolCall call, ToolResult result) {
      return new Call(
          run,
          "[The user called %s %s; it %s]\n%s"
              .formatted(
                  call.name(),
                  Texts.cutEnd(call.arguments(), ARGUMENT_CHARACTERS),
                  result.ok() ? "returned:" : "failed:",
                  Texts.cutMiddle(result.text(), RESULT_CHARACTERS)),
          false);
    }

    static Call ofFailedCell(CellRun run, String code, String error) {
      return new Call(
          run,
          "[The user's last cell failed]\n%s\n[Its error]\n%s"
              .formatted(
                  Texts.cutMiddle(code, RESULT_CHARACTERS),
                  Texts.cutMiddle(error, RESULT_CHARACTERS)),
          true);
    }
  }

  static Message.User attach(List<Call> calls, Message.User task) {
    Stream<Part> reports = calls.stream().map(call -> new Part.Text(call.report()));
    return new Message.User(
        task.prompt(), Stream.concat(reports, task.attachments().stream()).toList());
  }
}
