package dev.iagent.front.cli;

import dev.iagent.agent.Person;
import dev.iagent.agent.RunContext;
import dev.iagent.cell.render.Formats;
import dev.iagent.conversation.Journal;
import dev.iagent.front.cli.ExitCode.MisuseException;
import dev.iagent.model.replay.NewRecording;
import dev.iagent.model.replay.Recorder;
import dev.iagent.model.replay.Recordings;
import dev.iagent.model.replay.Replay;
import dev.iagent.session.Session;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.workspace.Attic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs any program with its model calls led through a gateway of its own. */
abstract class RecordingCommand implements Callable<Integer> {
  @Option(names = "--model", paramLabel = "MODEL", description = "The model, as PROVIDER/MODEL.")
  @Nullable String model;

  @Parameters(index = "0", paramLabel = "FILE", description = "The recording.")
  String file = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "After --, the program and its arguments.")
  List<String> command = new ArrayList<>();

  abstract void prepare(Recordings recordings, Settings settings, Voice voice);

  void report(Recorder recorder, Voice voice) {
    recorder.hosts().ifPresent(voice::warn);
  }

  /** Whether a request that got no reply fails the run, even if the program swallowed the error. */
  abstract boolean failsWithoutReply();

  @Override
  public Integer call() {
    var options = new SessionOptions();
    options.model = model;
    try (Session session = options.open();
        Journal journal = session.newJournal()) {
      var voice = new Voice(session.settings(), "iagent: ");
      var context = new RunContext(voice, Person.NOBODY, new Cancellation()).watchedBy(journal);
      session.refreshSettings(context);
      session.settings().requireGuards();
      prepare(session.recordings(), session.settings(), voice);
      var misses = new AtomicInteger();
      Consumer<IagentException> onFailure =
          failure -> {
            if (failsWithoutReply()) {
              misses.incrementAndGet();
              voice.warn(failure.text());
            }
          };
      int code =
          context.asCode(
              run ->
                  session
                      .codeNetwork()
                      .serve(
                          session.backend(run, onFailure, Text::english),
                          variables -> UserProgram.run(command, variables)));
      session.recordings().recorder().ifPresent(recorder -> report(recorder, voice));
      Optional<Text> unwritten = session.recordings().recorder().flatMap(Recorder::flush);
      unwritten.ifPresent(voice::warn);
      // Otherwise standard error is the program's alone.
      if (misses.get() > 0) {
        journal
            .file()
            .ifPresent(
                path ->
                    voice.warn(
                        Text.of(
                            "To see what was asked before that: iagent show {0}",
                            Formats.path(path))));
      }
      return misses.get() > 0 || unwritten.isPresent() ? ExitCode.FAILED : code;
    }
  }

  /** {@code iagent record}. */
  @Command(name = "record", description = "Runs a program, and records its model calls.")
  static final class ToRecord extends RecordingCommand {
    @Option(names = "--web", description = "Also keeps what the program fetches over HTTP.")
    boolean web;

    private Optional<Text> keptCopy = Optional.empty();

    @Override
    void prepare(Recordings recordings, Settings settings, Voice voice) {
      Path path = settings.file(file);
      recordings.recordWith(new NewRecording(file, path, settings.secrets()).withWeb(web));
      if (Files.exists(path)) {
        keptCopy = Optional.of(new Attic(settings.home()).keepCopy(file, path));
      }
    }

    @Override
    void report(Recorder recorder, Voice voice) {
      if (recorder.isEmpty()) {
        voice.warn(Text.of("Nothing was recorded, so `{0}` was not written.", file));
      } else {
        keptCopy.ifPresent(voice::warn);
        super.report(recorder, voice);
      }
    }

    @Override
    boolean failsWithoutReply() {
      return false;
    }
  }

  /** {@code iagent replay}. */
  @Command(
      name = "replay",
      description =
          "Runs a program on a recording, with no key. Any request that differs is an error.",
      footer = "%nThe exit code is the program's, or 1 if a request had no reply.")
  static final class ToReplay extends RecordingCommand {
    @ArgGroup Way way = new Way();

    static final class Way {
      @Option(names = "--loose", description = "Matches as a lesson does.")
      boolean loose;

      @Option(names = "--add", description = "Asks the model for what the file lacks, and adds it.")
      boolean add;

      @Option(
          names = "--live-from",
          paramLabel = "N",
          description = "Plays the first N - 1 requests, and then asks the model.")
      int liveFrom = Integer.MAX_VALUE;
    }

    @Override
    void prepare(Recordings recordings, Settings settings, Voice voice) {
      if (way.liveFrom < 1) {
        throw new MisuseException("--live-from counts from 1.", "Give a higher number.");
      }
      boolean isExact = !way.loose && way.liveFrom == Integer.MAX_VALUE;
      if (way.add) {
        recordings.addTo(settings.file(file), file, settings.secrets());
      } else {
        Replay replay =
            Replay.of(settings.file(file), file, isExact ? Replay.Mode.EXACT : Replay.Mode.LESSON);
        recordings.play(
            model == null && isExact ? replay.forAnyModel() : replay.liveFrom(way.liveFrom));
      }
    }

    @Override
    boolean failsWithoutReply() {
      return true;
    }
  }
}
