package dev.iagent.cell.evals;

import dev.iagent.util.Template;
import dev.iagent.util.Text;

/** {@code found} says what is the case, whether or not the claim holds. */
record Finding(boolean holds, Text found) {
  Finding(boolean holds, @Template String found, Object... arguments) {
    this(holds, Text.of(found, arguments));
  }
}
