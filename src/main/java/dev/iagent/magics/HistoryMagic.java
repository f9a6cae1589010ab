package dev.iagent.magics;

import dev.iagent.grammar.Invocation;
import dev.iagent.memory.Turn;
import dev.iagent.render.Output;
import dev.iagent.render.Views;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code %history}. */
final class HistoryMagic implements Magic {
  private static final MagicSpec SPEC =
      new MagicSpec(
          "history",
          "",
          "Shows the conversation, with the turns that rewinds have set aside.",
          MagicSpec.Takes.NOTHING,
          List.of(),
          List.of());

  @Override
  public MagicSpec spec() {
    return SPEC;
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    List<Turn> turns = cell.session().history().turns();
    if (turns.isEmpty()) {
      cell.say("The conversation is empty.");
      return;
    }
    Map<String, Integer> counts = new HashMap<>();
    List<Output> drawn = new ArrayList<>();
    for (Turn turn : turns) {
      String place =
          turn.isSetAside() ? "Set aside" : "Turn " + counts.merge(turn.agent(), 1, Integer::sum);
      String title = turn.agent().isEmpty() ? place : place + " · " + turn.agent();
      drawn.add(Views.conversation(title, turn.messages()));
    }
    cell.show(Views.stack(drawn));
  }
}
