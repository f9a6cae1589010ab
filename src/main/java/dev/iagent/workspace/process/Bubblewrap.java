package dev.iagent.workspace.process;

import dev.iagent.util.CancelledException;
import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import dev.iagent.workspace.process.SearchPath.Programs;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Whether bubblewrap works here. Containers and security policies often let it install but not run.
 */
sealed interface Bubblewrap {
  /** The program and the options that take a process's powers away. */
  record Working(List<String> words) implements Bubblewrap {}

  /**
   * Why there is no sandbox.
   *
   * @param reason short enough for a run's header
   * @param message bubblewrap's own, or empty
   */
  record Unusable(String reason, String message, String remedy) implements Bubblewrap {
    String quote() {
      return message.isEmpty() ? "" : " (" + message + ")";
    }
  }

  static Bubblewrap probe(Programs programs) {
    if (!System.getProperty("os.name").equals("Linux")) {
      return new Unusable("it needs Linux", "", "Run iagent on Linux or in WSL");
    }
    Optional<String> program = programs.find("bwrap");
    if (program.isEmpty()) {
      return new Unusable("bubblewrap is not installed", "", "Install the package bubblewrap");
    }
    String message = "";
    for (String powers : choicesOfPowers()) {
      var words = new ArrayList<>(List.of(program.get(), "--unshare-pid", "--unshare-ipc"));
      words.addAll(List.of(powers.split(" ")));
      Optional<String> failure = failureOf(words);
      if (failure.isEmpty()) {
        return new Working(List.copyOf(words));
      }
      message = failure.get();
    }
    var failure = BubblewrapFailure.explain(message, Path.of("/"), programs.environment());
    return new Unusable(failure.reason(), message, failure.remedy());
  }

  // Root keeps its power over files, as its workspace is often another user's. Read-only mounts
  // hold against that. In a container, root may have to do as other users do.
  private static List<String> choicesOfPowers() {
    String none = "--unshare-user-try --cap-drop ALL";
    String overFiles =
        "--cap-drop ALL --cap-add CAP_DAC_OVERRIDE --cap-add CAP_CHOWN --cap-add CAP_FOWNER";
    return System.getProperty("user.name").equals("root")
        ? List.of(overFiles, none)
        : List.of(none);
  }

  private static Optional<String> failureOf(List<String> words) {
    var trial = new ArrayList<>(words);
    trial.addAll(List.of("--ro-bind / / --dev /dev --proc /proc /bin/sh -c :".split(" ")));
    var builder = new ProcessBuilder(trial).redirectErrorStream(true);
    builder.environment().clear();
    try {
      Process process = builder.start();
      try {
        if (!process.waitFor(10, TimeUnit.SECONDS)) {
          return Optional.of("it did not finish in 10 seconds");
        }
        return process.exitValue() == 0 ? Optional.empty() : Optional.of(messageOf(process));
      } finally {
        process.destroyForcibly();
      }
    } catch (IOException e) {
      return Optional.of(IagentException.reason(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancelledException();
    }
  }

  private static String messageOf(Process ended) throws IOException {
    byte[] output = ended.getInputStream().readNBytes(ended.getInputStream().available());
    String text = new String(output, StandardCharsets.UTF_8).strip().replaceAll("\\s+", " ");
    return text.isEmpty() ? "exit code " + ended.exitValue() : Texts.cutEnd(text, 300);
  }
}
