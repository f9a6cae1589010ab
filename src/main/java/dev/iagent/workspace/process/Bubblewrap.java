package dev.iagent.workspace.process;

import dev.iagent.util.CancelledException;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.process.SearchPath.Programs;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Whether bubblewrap works here. Containers and security policies often let it install but not run.
 *
 * @param words the program and the options that take a process's powers away
 * @param failure null if it works
 */
record Bubblewrap(List<String> words, @Nullable NoSandbox failure) {
  static Bubblewrap probe(Programs programs) {
    if (!System.getProperty("os.name").equals("Linux")) {
      return unusable(NoSandbox.because("it needs Linux", "Run iagent on Linux or in WSL."));
    }
    Optional<String> program = programs.find("bwrap");
    if (program.isEmpty()) {
      return unusable(
          NoSandbox.because("bubblewrap is not installed", "Install the package bubblewrap."));
    }
    Text message = Text.NONE;
    for (String powers : choicesOfPowers()) {
      var words = new ArrayList<>(List.of(program.get(), "--unshare-pid", "--unshare-ipc"));
      words.addAll(List.of(powers.split(" ")));
      message = failureOf(words);
      if (message.isEmpty()) {
        return new Bubblewrap(List.copyOf(words), null);
      }
    }
    return unusable(NoSandbox.explain(message, Path.of("/"), programs.environment()));
  }

  private static Bubblewrap unusable(NoSandbox failure) {
    return new Bubblewrap(List.of(), failure);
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

  /** Empty if a trial run ends well. */
  private static Text failureOf(List<String> words) {
    var trial = new ArrayList<>(words);
    trial.addAll(List.of("--ro-bind / / --dev /dev --proc /proc /bin/sh -c :".split(" ")));
    var builder = new ProcessBuilder(trial).redirectErrorStream(true);
    builder.environment().clear();
    try {
      Process process = builder.start();
      try {
        if (!process.waitFor(10, TimeUnit.SECONDS)) {
          return Text.of("it did not finish in 10 seconds");
        }
        return process.exitValue() == 0 ? Text.NONE : messageOf(process);
      } finally {
        process.destroyForcibly();
      }
    } catch (IOException e) {
      return IagentException.reason(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancelledException();
    }
  }

  private static Text messageOf(Process ended) throws IOException {
    byte[] output = ended.getInputStream().readNBytes(ended.getInputStream().available());
    String text = new String(output, StandardCharsets.UTF_8).strip().replaceAll("\\s+", " ");
    return text.isEmpty()
        ? Text.of("exit code {0}", ended.exitValue())
        : Text.verbatim(Texts.cutEnd(text, 300));
  }
}
