package dev.iagent.workspace.process;

import java.nio.file.Path;
import java.util.List;

/**
 * The user's wishes for the sandbox.
 *
 * @param network whether sandboxed processes may use the network
 * @param hidden files and folders to hide, besides the usual places of credentials
 */
public record Confinement(Mode mode, boolean network, List<Path> hidden) {
  public static final Confinement NONE = new Confinement(Mode.OFF, true, List.of());

  /** AUTO uses the sandbox where it works; ON refuses to run anything where it does not. */
  public enum Mode {
    AUTO,
    ON,
    OFF
  }

  public Confinement {
    hidden = List.copyOf(hidden);
  }
}
