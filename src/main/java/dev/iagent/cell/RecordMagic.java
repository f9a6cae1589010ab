package dev.iagent.cell;

import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.model.replay.NewRecording;
import dev.iagent.model.replay.Recorder;
import dev.iagent.model.replay.Recordings;
import dev.iagent.session.settings.Settings;
import dev.iagent.workspace.Attic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code %record}. */
record RecordMagic(Recordings recordings, Settings settings) implements Magic {
  private static final Flag WEB =
      new Flag("web", "", "Also keeps what the web tools and the cells' code fetch over HTTP.");

  @Override
  public Declaration declaration() {
    return new Declaration(
        "%record [FILE [--web] | off]",
        "Writes the model's replies to a file, for `%replay`. An older file is replaced only when"
            + " a task has finished.",
        Takes.ONE_WORD,
        List.of(WEB),
        "%record recordings/lesson.jsonl");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    if (call.has(WEB) && call.word().filter(name -> !name.equalsIgnoreCase("off")).isEmpty()) {
      throw misuse("{0} needs a recording.", WEB.typed());
    }
    recordings.recorder().flatMap(Recorder::flush).ifPresent(cell::warn);
    recordings.recorder().flatMap(Recorder::hosts).ifPresent(cell::say);
    call.word().ifPresent(name -> recordings.recordWith(recorder(name, call.has(WEB), cell)));
    target(recordings)
        .ifPresentOrElse(
            name ->
                cell.say(
                    call.has(WEB)
                        ? "Recording to `{0}`, with pages from the web. `%record` lists their hosts."
                        : "Recording to `{0}`.",
                    name),
            () -> cell.say("Not recording."));
  }

  /** The file that %record has named, while it is being written. */
  static Optional<String> target(Recordings recordings) {
    return recordings.recorder().filter(to -> !to.onlyAdds()).map(Recorder::name);
  }

  private @Nullable Recorder recorder(String name, boolean keepsWeb, RunningCell cell) {
    if (name.equalsIgnoreCase("off")) {
      return null;
    }
    Path path = settings.file(name);
    var recorder = new NewRecording(name, path, settings.secrets()).withWeb(keepsWeb);
    if (Files.exists(path)) {
      cell.warn(
          "The next task that finishes replaces all of `{0}`, so run every task that it needs.",
          name);
      cell.say(new Attic(settings.home()).keepCopy(name, path));
    }
    return recorder;
  }

  @Override
  public List<String> suggest(Typing typing) {
    return typing.filesOr("off");
  }
}
