package dev.iagent.magics;

import dev.iagent.grammar.Invocation;
import dev.iagent.workspace.changes.Undo;
import java.util.List;

/** {@code %redo}. */
final class RedoMagic implements Magic {
  private static final MagicSpec SPEC =
      new MagicSpec(
          "redo",
          "",
          "Restores what the last %undo took back, unless a cell has changed files since.",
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
    if (undo.canRedo()) {
      UndoReport.REDO.tell(undo.redo(cell.context().cancellation()), cell);
    } else {
      cell.say("There is nothing to redo.");
    }
  }
}
