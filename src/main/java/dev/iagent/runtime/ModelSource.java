package dev.iagent.runtime;

import dev.iagent.core.NamedModel;
import dev.iagent.core.RunContext;
import dev.iagent.replay.Cue;
import dev.iagent.replay.Playback;
import dev.iagent.replay.Recorder;
import dev.iagent.replay.Replay;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Who plays the model in one task: a recording or a live model.
 *
 * @param recording the file being played; null if the task is live from its start
 * @param context the cell's, with the listeners that recording and replay add
 */
record ModelSource(NamedModel model, @Nullable String recording, RunContext context) {

  static ModelSource choose(AgentDefinition agent, Cue cue, Session session, RunContext cell) {
    Supplier<Optional<NamedModel>> live = () -> Models.connect(agent, session.settings());
    Optional<Recorder> recorder = session.recordings().recorder();
    recorder.ifPresent(to -> session.workbench().ignore(to.path()));
    UnaryOperator<RunContext> recorded =
        context -> recorder.map(to -> to.take(cue, context)).orElse(context);
    Replay replay = session.recordings().replay().orElse(null);
    if (replay == null) {
      return new ModelSource(live.get().orElseThrow(Models::noModel), null, recorded.apply(cell));
    }
    Playback playback = replay.play(cue, live);
    return new ModelSource(
        playback.named(),
        playback.isRecorded() ? replay.name() : null,
        recorded.apply(playback.within(cell)));
  }
}
