package dev.iagent;

import dev.iagent.model.replay.NewRecording;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.AtomicFiles;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.LineFormat;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import dev.iagent.workspace.Attic;
import dev.iagent.workspace.FileNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The recording that a gateway writes. If that fails, the file is put back as it was. */
final class GatewayRecording {
  private static final Set<Path> BEING_WRITTEN = ConcurrentHashMap.newKeySet();

  final NewRecording recorder;
  private final Attic attic;
  private final Optional<byte[]> old;
  private final Optional<Text> keptCopy;

  GatewayRecording(Path file, Settings settings) {
    String name = file.toString();
    recorder = new NewRecording(name, place(file), settings.secrets());
    attic = new Attic(settings.home());
    Optional<Path> existing = Optional.of(file).filter(Files::exists);
    old = existing.map(any -> TextFiles.bytes(file, name, LineFormat.MAX_BYTES));
    // The gateway cannot tell that a test has failed half way, or been killed.
    keptCopy = existing.map(any -> attic.keepCopy(name, file));
    if (!BEING_WRITTEN.add(recorder.path())) {
      throw inUse(file);
    }
  }

  /** Throws if another gateway is writing the file, as one of a parallel test may be. */
  static void requireFree(Path file) {
    if (BEING_WRITTEN.contains(place(file))) {
      throw inUse(file);
    }
  }

  /** Finishes the file. Returns a notice for the user, if one is needed. */
  Optional<Text> keep() {
    Optional<Text> unwritten = recorder.flush();
    if (unwritten.isPresent()) {
      throw new IagentException(unwritten.get(), Text.NONE);
    }
    return recorder.isEmpty()
        ? Optional.of(Text.of("Nothing was recorded, so `{0}` was not written.", recorder.name()))
        : keptCopy;
  }

  /**
   * Moves the new recording to the attic and restores the old one, since a replay would fail as
   * this run did. Returns a sentence that says where it went.
   */
  String abandon() {
    String said = "So " + recorder.name() + (old.isPresent() ? " is as it was." : " was not made.");
    if (recorder.isEmpty() || !Files.exists(recorder.path())) {
      return said;
    }
    return Io.get(
        Text.of("write the recording {0}", recorder.name()),
        () -> {
          Path file = recorder.path().toRealPath();
          Path aside = attic.hold("unfinished-" + FileNames.name(file), file);
          if (old.isPresent()) {
            AtomicFiles.write(file, old.get());
          } else {
            Files.delete(file);
          }
          return said + " What was recorded is in " + aside + ".";
        });
  }

  void release() {
    BEING_WRITTEN.remove(recorder.path());
  }

  private static Path place(Path file) {
    return file.toAbsolutePath().normalize();
  }

  private static AgentException inUse(Path file) {
    return new AgentException(
        "Another gateway is recording "
            + file
            + ". Close it, or give each test a file of its own.");
  }
}
