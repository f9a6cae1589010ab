package dev.iagent;

import dev.iagent.agent.Event;
import dev.iagent.agent.Person;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Span;
import dev.iagent.model.local.LocalServers;
import dev.iagent.model.proxy.LoopbackPort;
import dev.iagent.model.replay.Replay;
import dev.iagent.session.Program;
import dev.iagent.session.Session;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Serves a program's requests in a session of its own, and remembers those that got no reply. */
final class GatewayRunner {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  final String baseUrl;
  private final Session session;
  private final Cancellation closing = new Cancellation();
  private final RunContext context;
  private final List<IagentException> failures = new CopyOnWriteArrayList<>();
  private final @Nullable GatewayRecording recording;
  private final LoopbackPort port;

  GatewayRunner(
      Path file, boolean records, Map<String, String> values, Program.@Nullable OwnModel model) {
    var program = new Program(List.of(), List.of(), List.of(), null, model);
    session = new Session(Path.of(""), System.getenv(), new LocalServers.Pool(), program);

    context =
        new RunContext(this::log, Person.NOBODY, closing)
            .watchedBy(session.tracing())
            .begin(new Event.RunStarted(Event.Purpose.CODE, Text.NONE));
    try {
      Settings settings = session.settings();
      values.forEach((name, value) -> settings.set(Setting.named(name), value));
      session.refreshSettings(context);
      settings.requireGuards();
      if (records) {
        recording = new GatewayRecording(file, settings);
        session.recordings().recordWith(recording.recorder);
      } else {
        recording = null;
        session
            .recordings()
            .play(Replay.of(file, file.toString(), Replay.Mode.EXACT).forAnyModel());
      }
      port = session.codeNetwork().listen(session.backend(context, failures::add, this::words));
    } catch (IagentException e) {
      throw new AgentException(words(e.text()));
    }
    baseUrl = session.codeNetwork().address(port) + "/v1";
  }

  synchronized void close() {
    if (closing.isCancelled()) {
      return;
    }
    try (session) {
      stopServing();
      context.emit(new Event.RunEnded(""));
      if (!failures.isEmpty()) {
        throw report(recording == null ? "" : "\n" + recording.abandon());
      }
      if (recording != null) {
        recording.keep().ifPresent(context::notice);
      }
    } catch (IagentException e) {
      throw new AgentException(words(e.text()));
    } finally {
      if (recording != null) {
        recording.release();
      }
    }
  }

  /** A client may stop reading a stream. Its reply is paid for, and a replay will need it. */
  private void stopServing() {
    port.close();
    boolean isIdle = false;
    try {
      isIdle = port.awaitIdle(PATIENCE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (!isIdle) {
      failures.add(
          new IagentException(
              "The gateway was closed before the model had answered.",
              "Wait for the reply first."));
    }
    closing.cancel();
  }

  /** Reports the first failure, since the later ones often follow from it. */
  private AgentException report(String outcome) {
    List<String> all = failures.stream().map(each -> words(each.text())).distinct().toList();
    var report = new AgentException(all.get(0) + outcome);
    all.stream().skip(1).map(AgentException::new).forEach(report::addSuppressed);
    // Keep the exception that a program's own model threw.
    if (failures.get(0).getCause() instanceof RuntimeException
        || failures.get(0).getCause() instanceof Error) {
      report.initCause(failures.get(0).getCause());
    }
    return report;
  }

  private void log(Span.Entry entry) {
    if (entry.event() instanceof Event.Notice notice) {
      System.getLogger("dev.iagent").log(System.Logger.Level.INFO, words(notice.text()));
    }
  }

  private String words(Text text) {
    return session.secrets().mask(JavaWording.of(text)).strip();
  }
}
