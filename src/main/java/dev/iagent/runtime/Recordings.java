package dev.iagent.runtime;

import dev.iagent.replay.Recorder;
import dev.iagent.replay.Replay;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The recording being written and the one being played; either, both or neither. */
public final class Recordings {
  private @Nullable Recorder recorder;
  private @Nullable Replay replay;

  public Optional<Recorder> recorder() {
    return Optional.ofNullable(recorder);
  }

  public Optional<Replay> replay() {
    return Optional.ofNullable(replay);
  }

  public void recordWith(@Nullable Recorder newRecorder) {
    recorder = newRecorder;
  }

  public void play(@Nullable Replay newReplay) {
    replay = newReplay;
  }
}
