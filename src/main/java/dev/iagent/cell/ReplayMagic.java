package dev.iagent.cell;

import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.model.replay.Recorder;
import dev.iagent.model.replay.Recordings;
import dev.iagent.model.replay.Replay;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.Optional;

/** {@code %replay}. */
final class ReplayMagic extends Magic {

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

  ReplayMagic() {
    super(
        "replay",
        "[FILE [--strict | --add | --exact | --live-from N] | off]",
        "Plays the model's replies from a recording, so that no key is needed. The tools really"
            + " run. A task that is not in the recording goes to the live model, if there is one.",
        Takes.ONE_WORD,
        List.of(STRICT, ADD, EXACT, LIVE_FROM),
        "%replay recordings/lesson.jsonl");
  }

  @Override
  void run(Invocation call, RunningCell cell) {
    for (Flag flag : call.flags().keySet()) {
      call.allowOnly(flag.typed(), flag);
      if (call.word().filter(name -> !name.equalsIgnoreCase("off")).isEmpty()) {
        throw misuse(flag.typed() + " needs a recording.");
      }
    }
    if (call.has(ADD)) {
      add(call.word().orElseThrow(), cell);
      return;
    }
    Recordings recordings = cell.session().recordings();
    Replay.Mode mode =
        call.has(STRICT)
            ? Replay.Mode.STRICT
            : call.has(EXACT) ? Replay.Mode.EXACT : Replay.Mode.LESSON;
    call.word()
        .ifPresent(
            name ->
                recordings.play(
                    name.equalsIgnoreCase("off")
                        ? null
                        : Replay.of(cell.settings().file(name), name, mode)
                            .liveFrom(call.count(LIVE_FROM).orElse(Integer.MAX_VALUE))));
    cell.say(recordings.replay().map(this::describe).orElse("Not replaying."));
    recordings.replay().flatMap(Replay::warning).ifPresent(cell::warn);
    if (recordings.replay().isPresent()) {
      recordings
          .recorder()
          .filter(to -> !to.onlyAdds())
          .ifPresent(
              to -> cell.warn("Still recording to `" + to.name() + "`, until `%record off`."));
    }
  }

  private void add(String name, RunningCell cell) {
    Recordings recordings = cell.session().recordings();
    recordings.recorder().flatMap(Recorder::flush).ifPresent(cell::warn);
    Optional<Recorder> earlier = recordings.recorder().filter(to -> !to.onlyAdds());
    recordings.addTo(cell.settings().file(name), name, cell.session().secrets());
    earlier.ifPresent(to -> cell.warn("No longer recording to `" + to.name() + "`."));
    cell.say(
        "Replaying `"
            + name
            + "`. What it lacks is asked of the model, and added. The tools really run.");
    recordings.replay().flatMap(Replay::warning).ifPresent(cell::warn);
  }

  private String describe(Replay replay) {
    String source =
        replay.models().isEmpty() ? "" : " (" + String.join(", ", replay.models()) + ")";
    return "Replaying `%s`: %s%s. The tools really run."
        .formatted(replay.name(), Texts.count(replay.taskCount(), "task"), source);
  }

  @Override
  List<String> suggest(Typing typing) {
    return typing.filesOr("off");
  }
}
