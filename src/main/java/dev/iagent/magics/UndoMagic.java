package dev.iagent.magics;

import dev.iagent.grammar.Invocation;
import dev.iagent.workspace.changes.Undo;
import java.util.List;

/** {@code %undo}. */
final class UndoMagic implements Magic {
  private static final MagicSpec SPEC =
      new MagicSpec(
          "undo",
          "",
          "Takes back the file changes of the last cell that made any, those of commands too.",
          MagicSpec.Takes.NOTHING,
          List.of(),
          List.of());

  @Override
  public MagicSpec spec() {
    return SPEC;
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    Undo undo = cell.session().workbench().undo();
    if (undo.canUndo()) {
      UndoReport.UNDO.tell(undo.undo(cell.context().cancellation()), cell);
    } else {
      cell.say("There is nothing to undo.");
    }
  }
}
