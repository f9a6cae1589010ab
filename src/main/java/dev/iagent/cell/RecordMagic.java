package dev.iagent.cell;

import dev.iagent.grammar.Invocation;
import dev.iagent.model.replay.NewRecording;
import dev.iagent.model.replay.Recorder;
import dev.iagent.model.replay.Recordings;
import dev.iagent.session.Session;
import dev.iagent.workspace.Attic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** {@code %record}. */
final class RecordMagic extends Magic {

  RecordMagic() {
    super(
        "record",
        "[FILE | off]",
        "Writes the model's replies to a file, for `%replay`. An older file is replaced only when"
            + " a task has finished.",
        Takes.ONE_WORD,
        List.of(),
        "%record recordings/lesson.jsonl");
  }

  @Override
  void run(Invocation call, RunningCell cell) {
    Recordings recordings = cell.session().recordings();
    recordings.recorder().flatMap(Recorder::flush).ifPresent(cell::warn);
    call.word()
        .ifPresent(
            name ->
                recordings.recordWith(name.equalsIgnoreCase("off") ? null : recorder(name, cell)));
    cell.say(
        recordings
            .recorder()
            .filter(to -> !to.onlyAdds())
            .map(to -> "Recording to `" + to.name() + "`.")
            .orElse("Not recording."));
  }

  private static Recorder recorder(String name, RunningCell cell) {
    Session session = cell.session();
    Path path = session.settings().file(name);
    var recorder = new NewRecording(name, path, session.secrets());
    if (Files.exists(path)) {
      cell.warn(
          "The next task that finishes replaces all of `"
              + name
              + "`, so run every task that it needs.");
      cell.say(new Attic(session.settings().home()).keepCopy(name, path));
    }
    return recorder;
  }

  @Override
  List<String> suggest(Typing typing) {
    return typing.filesOr("off");
  }
}
