package dev.iagent.magics;

import dev.iagent.grammar.Invocation;
import java.util.List;

/** A {@code %name} command. */
interface Magic {
  MagicSpec spec();

  void run(Invocation call, RunningCell cell);

  /** What could stand where the user is typing, flags apart. */
  default List<String> suggest(Typing typing) {
    return List.of();
  }
}
