package dev.iagent.cell;

import dev.iagent.agent.Reply;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.model.replay.Recorder;
import dev.iagent.model.replay.Recordings;
import dev.iagent.model.replay.Replay;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.Text;
import java.util.List;
import java.util.Optional;

/** {@code %replay}. */
record ReplayMagic(Recordings recordings, Settings settings) implements Magic {
  private static final Flag STRICT =
      new Flag("strict", "", "Makes any task that is not as recorded an error.");
  private static final Flag ADD =
      new Flag(
          "add",
          "",
          "Asks the model for what the file lacks, and adds it. The file may be missing.");
  private static final Flag EXACT =
      new Flag(
          "exact",
          "",
          "For a test: any request that is not as recorded, tools and their results included, is an error.");
  private static final Flag LIVE_FROM =
      new Flag("live-from", "N", "Plays the first N − 1 requests, and then asks the model.");

  @Override
  public Declaration declaration() {
    return new Declaration(
        "%replay [FILE [--strict | --add | --exact | --live-from N] | off]",
        "Plays the model's replies from a recording, so that no key is needed. The tools really"
            + " run. A task that is not in the recording goes to the live model, if there is one.",
        Takes.ONE_WORD,
        List.of(STRICT, ADD, EXACT, LIVE_FROM),
        "%replay recordings/lesson.jsonl");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    for (Flag flag : call.flags().keySet()) {
      call.allowOnly(flag.typed(), flag);
      if (call.word().filter(name -> !name.equalsIgnoreCase("off")).isEmpty()) {
        throw misuse("{0} needs a recording.", flag.typed());
      }
    }
    String name = call.word().orElse("");
    Optional<String> recording = RecordMagic.target(recordings);
    if (call.has(ADD)) {
      recordings.recorder().flatMap(Recorder::flush).ifPresent(cell::warn);
      recordings.addTo(settings.file(name), name, settings.secrets());
      recording.ifPresent(to -> cell.warn("No longer recording to `{0}`.", to));
      cell.say(
          "Replaying `{0}`. What it lacks is asked of the model, and added. The tools really run.",
          name);
    } else {
      if (call.word().isPresent()) {
        recordings.play(name.equalsIgnoreCase("off") ? null : open(name, call));
      }
      cell.say(recordings.replay().map(this::describe).orElse(Text.of("Not replaying.")));
    }
    recordings.replay().flatMap(Replay::hosts).ifPresent(cell::say);
    recordings.replay().flatMap(Replay::warning).ifPresent(cell::warn);
    if (recordings.replay().isPresent() && !call.has(ADD)) {
      recording.ifPresent(to -> cell.warn("Still recording to `{0}`, until `%record off`.", to));
    }
  }

  private Replay open(String name, Invocation call) {
    Replay.Mode mode =
        call.has(STRICT)
            ? Replay.Mode.STRICT
            : call.has(EXACT) ? Replay.Mode.EXACT : Replay.Mode.LESSON;
    return Replay.of(settings.file(name), name, mode)
        .liveFrom(call.count(LIVE_FROM).orElse(Integer.MAX_VALUE));
  }

  private Text describe(Replay replay) {
    Text models = Text.join(", ", replay.models().stream().map(Reply::nameOf).toList());
    return Text.of(
        "Replaying `{0}`: {#1} task(s){2}. The tools really run.",
        replay.name(), replay.taskCount(), models.isEmpty() ? models : Text.of(" ({0})", models));
  }

  @Override
  public List<String> suggest(Typing typing) {
    return typing.filesOr("off");
  }
}
