package dev.iagent.front.cli;

import dev.iagent.agent.Event;
import dev.iagent.agent.Listener;
import dev.iagent.agent.Person;
import dev.iagent.agent.RunContext;
import dev.iagent.front.cli.ExitCode.MisuseException;
import dev.iagent.model.api.Gateway;
import dev.iagent.model.api.GatewayServer;
import dev.iagent.model.replay.NewRecording;
import dev.iagent.model.replay.RecordedFailure;
import dev.iagent.model.replay.Recorder;
import dev.iagent.model.replay.Recordings;
import dev.iagent.model.replay.Replay;
import dev.iagent.session.MissChoice;
import dev.iagent.session.ProgramBackend;
import dev.iagent.session.Session;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.interpreters.GatewayAccess;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Secrets;
import dev.iagent.workspace.Attic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

  abstract void prepare(Recordings recordings, Settings settings);

  /** Whether a request that got no reply fails the run, even if the program swallowed the error. */
  abstract boolean failsRun(IagentException failure);

  @Override
  public Integer call() throws InterruptedException {
    var options = new SessionOptions();
    options.model = model;
    try (Session session = options.open()) {
      Consumer<String> say =
          text ->
              System.err.println("iagent: " + TextScreen.harmless(session.secrets().mask(text)));
      Listener notices =
          stamped -> {
            if (stamped.event() instanceof Event.Notice notice) {
              say.accept(notice.text());
            }
          };
      var context = new RunContext(notices, Person.NOBODY, new Cancellation());
      session.refreshSettings(context).forEach(say);
      session.settings().requireGuards();
      prepare(session.recordings(), session.settings());
      session.recordings().replay().flatMap(Replay::warning).ifPresent(say);
      var misses = new AtomicInteger();
      var backend =
          new ProgramBackend(
              session.modelChain(new MissChoice()),
              session.embeddings(),
              context,
              failure -> {
                if (failsRun(failure)) {
                  misses.incrementAndGet();
                  say.accept(failure.getMessage());
                }
              });
      int code = run(backend, session.secrets());
      Optional<String> unwritten = session.recordings().recorder().flatMap(Recorder::flush);
      unwritten.ifPresent(say);
      return misses.get() > 0 || unwritten.isPresent() ? ExitCode.FAILED : code;
    }
  }

  private int run(Gateway.Backend backend, Secrets secrets) throws InterruptedException {
    var access = new GatewayAccess(() -> true);
    try (var server =
        new GatewayServer(new Gateway(() -> Optional.of(access.token()), secrets), backend)) {
      Map<String, String> variables = new HashMap<>(access.variables(server.origin()));
      String direct =
          Stream.of("127.0.0.1", System.getenv("no_proxy"), System.getenv("NO_PROXY"))
              .filter(Objects::nonNull)
              .distinct()
              .collect(Collectors.joining(","));
      // Else a client would send its requests for the gateway to the user's proxy.
      Stream.of("no_proxy", "NO_PROXY")
          .forEach(name -> variables.put(name, direct.endsWith(",*") ? "*" : direct));
      return UserProgram.run(command, variables);
    }
  }

  /** {@code iagent record}. */
  @Command(name = "record", description = "Runs a program, and records its model calls.")
  static final class ToRecord extends RecordingCommand {
    @Override
    void prepare(Recordings recordings, Settings settings) {
      Path path = settings.file(file);
      recordings.recordWith(new NewRecording(file, path, settings.secrets()));
      if (Files.exists(path)) {
        System.err.println("iagent: " + new Attic(settings.home()).keepCopy(file, path));
      }
    }

    @Override
    boolean failsRun(IagentException failure) {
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
    void prepare(Recordings recordings, Settings settings) {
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
    boolean failsRun(IagentException failure) {
      return !(failure instanceof RecordedFailure);
    }
  }
}
