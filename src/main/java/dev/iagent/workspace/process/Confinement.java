package dev.iagent.workspace.process;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The settings that limit a workspace's processes.
 *
 * @param network whether sandboxed processes may use the network
 * @param hidden files and folders to hide, besides the usual places of credentials
 * @param shown folders that a model's commands need, wherever they are; slow to find
 * @param settingsFiles those in which a model's commands see no key
 * @param home iagent's, which holds what outlasts a sandbox
 * @param keys the variables that the user shares, though they hold keys
 */
public record Confinement(
    Mode mode,
    boolean network,
    List<Path> hidden,
    Supplier<List<Path>> shown,
    List<Path> settingsFiles,
    @Nullable Path home,
    Map<String, String> keys) {

  /** AUTO uses the sandbox where it works; ON refuses to run anything where it does not. */
  public enum Mode {
    AUTO,
    ON,
    OFF
  }

  /** Whose process it is, which decides what it sees. */
  public enum Role {
    USER,
    /** Its home folder is empty, apart from toolchains. */
    MODEL,
    /** The user's, but it has the network and may write to the libraries. */
    INSTALLER
  }

  /** The folder for what %pip and %maven fetch. */
  public static Path librariesIn(Path home) {
    return home.resolve("libraries");
  }

  /** Whether a process that was started under {@code other} can keep running. */
  boolean hasSameSandboxAs(Confinement other) {
    return mode == other.mode && network == other.network && hidden.equals(other.hidden);
  }
}
