package dev.iagent.workspace.process;

import dev.iagent.workspace.process.Confinement.Mode;
import java.util.List;
import java.util.Map;

/** Confinements that hide and share nothing special. */
public final class Confinements {
  public static final Confinement NONE = of(Mode.OFF, true);

  private Confinements() {}

  public static Confinement of(Mode mode, boolean network) {
    return new Confinement(mode, network, List.of(), List::of, List.of(), null, Map.of());
  }
}
