package dev.iagent;

import dev.iagent.agent.Person;
import dev.iagent.agent.Reply;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.ToolSpec;
import dev.iagent.conversation.Journal;
import dev.iagent.conversation.SavedConversation;
import dev.iagent.conversation.Turn;
import dev.iagent.model.api.BareRequest;
import dev.iagent.model.local.LocalServers;
import dev.iagent.model.replay.NewRecording;
import dev.iagent.model.replay.Replay;
import dev.iagent.session.AgentDefinition;
import dev.iagent.session.Program;
import dev.iagent.session.Session;
import dev.iagent.session.Task;
import dev.iagent.session.TaskRunner;
import dev.iagent.session.data.AnswerSchema;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a program's work in a session of its own, one piece at a time. */
final class ProgramRunner implements AutoCloseable {
  private final Session session;
  private final AgentDefinition agent;
  private final AgentListener watcher;
  private final Cancellation closing = new Cancellation();

  ProgramRunner(Path workspace, Program program, AgentDefinition agent, AgentListener watcher) {
    this.session = new Session(workspace, System.getenv(), new LocalServers.Pool(), program);
    this.agent = agent;
    this.watcher = watcher;
  }

  void configure(Map<String, String> values, @Nullable Path replay, @Nullable Path recording) {
    Settings settings = session.settings();
    values.forEach((name, value) -> settings.set(Setting.named(name), value));
    if (settings.setInNotebook(Setting.MCP_CONFIG)) {
      settings.vouchForMcpConfig();
    }
    session.workbenches().moveTo(settings.folder());
    if (replay != null) {
      session.recordings().play(Replay.of(replay, replay.toString(), Replay.Mode.OFFLINE));
    }
    if (recording != null) {
      Path file = recording.toAbsolutePath();
      session
          .recordings()
          .recordWith(new NewRecording(recording.toString(), file, session.secrets()));
    }
  }

  AgentResult run(String prompt, @Nullable AnswerSchema schema, Cancellation cancellation) {
    if (prompt.isBlank()) {
      throw new AgentException("The task is empty.");
    }
    return work(
        cancellation,
        (tasks, context) -> {
          int steps = session.settings().integer(Setting.MAX_STEPS).orElseThrow();
          var task =
              new Task(agent, prompt, steps, false, false, null, schema, Task.Handover.TYPED);
          RunReport report = tasks.run(task, context);
          report.answerOrThrow();
          return new AgentResult(report);
        });
  }

  Reply ask(BareRequest request) {
    return work(
        new Cancellation(), (tasks, context) -> tasks.ask(request, null, "", Text.NONE, context));
  }

  /** This does not wait for a running task. */
  List<ToolSpec> tools() {
    RunContext context = contextFor(closing);
    return get(() -> freshRunner(context).toolsOf(agent, context).specs());
  }

  List<Turn> turns() {
    return session.history().turns();
  }

  synchronized void saveHistory(Path file) {
    List<Turn> turns = turns().stream().filter(turn -> !turn.isSetAside()).toList();
    SavedConversation.save(turns, file.toAbsolutePath(), file.toString(), session.secrets());
  }

  synchronized void loadHistory(Path file) {
    SavedConversation saved = SavedConversation.load(file, file.toString());
    clear();
    session.history().replaceWith(saved.turns(), false, session.history().newRun(null));
    saved.warning().map(this::words).ifPresent(watcher::onNotice);
  }

  synchronized void clear() {
    session.history().reset();
  }

  /** Does some work, and turns its failure into an {@link AgentException}. */
  <T> T get(Supplier<T> work) {
    try {
      return work.get();
    } catch (IagentException e) {
      throw new AgentException(words(e.text()));
    }
  }

  /** The same, for work with no result. */
  void perform(Runnable work) {
    try {
      work.run();
    } catch (IagentException e) {
      throw new AgentException(words(e.text()));
    }
  }

  @Override
  public void close() {
    closing.cancel();
    session.close();
  }

  private synchronized <T> T work(
      Cancellation cancellation, BiFunction<TaskRunner, RunContext, T> job) {
    if (closing.isCancelled()) {
      throw new AgentException("The agent is closed.");
    }
    RunContext context = contextFor(cancellation);
    try (var unused = closing.onCancel(cancellation::cancel);
        Journal journal = session.newJournal()) {
      return get(() -> job.apply(freshRunner(context), context.watchedBy(journal)));
    }
  }

  private TaskRunner freshRunner(RunContext context) {
    context.cancellation().throwIfCancelled();
    session.refreshSettings(context);
    return session.runner(session.begin(null));
  }

  private RunContext contextFor(Cancellation cancellation) {
    return new RunContext(Adapters.listener(watcher, this::words), Person.NOBODY, cancellation);
  }

  private String words(Text text) {
    return session.secrets().mask(JavaWording.of(text));
  }
}
