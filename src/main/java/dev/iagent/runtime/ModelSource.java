package dev.iagent.runtime;

import dev.iagent.core.Model;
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
 * @param canBeAnswered whether somebody is there to be asked, or the recording has their answers
 */
record ModelSource(
    NamedModel model, @Nullable String recording, RunContext context, boolean canBeAnswered) {

  /**
   * Chooses, or says why there is nothing to choose.
   *
   * @param aroundHosted decorates a hosted model, and not a recording or a person
   */
  static ModelSource choose(
      AgentDefinition agent,
      Cue cue,
      Session session,
      UnaryOperator<Model> aroundHosted,
      RunContext cell) {
    Supplier<Optional<NamedModel>> live = () -> Models.connect(agent, session, aroundHosted, cell);
    Optional<Recorder> recorder = session.recordings().recorder();
    recorder.ifPresent(to -> session.workbench().ignore(to.path()));
    UnaryOperator<RunContext> recorded =
        context -> recorder.map(to -> to.take(cue, context)).orElse(context);
    boolean present = cell.person().isPresent();

    Replay replay = session.recordings().replay().orElse(null);
    if (replay == null) {
      NamedModel model = live.get().orElseThrow(Models::noModel);
      return new ModelSource(model, null, recorded.apply(cell), present);
    }
    Playback playback = replay.play(cue, live);
    return new ModelSource(
        playback.named(),
        playback.isRecorded() ? replay.name() : null,
        recorded.apply(playback.within(cell)),
        present || playback.hasAnswers());
  }
}
