package dev.iagent.session;

import dev.iagent.agent.Event;
import dev.iagent.agent.Listener;
import dev.iagent.agent.Meter;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunReport;
import dev.iagent.model.replay.Recordings;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.IagentException;
import dev.iagent.util.Stopwatch;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run, from its header to its footer. It is closed however the run ends. */
public final class RunScope implements AutoCloseable {
  /** Opens the runs of one cell. */
  public record Opener(
      CellTransaction cell, Workbench workbench, Recordings recordings, Settings settings) {

    RunScope open(String title, RunContext caller) {
      return new RunScope(this, caller.child(title), /* usesTools= */ true);
    }

    /** For a bare request, which can change no file. */
    RunScope openBare(String title, RunContext caller) {
      return new RunScope(this, caller.child(title), /* usesTools= */ false);
    }
  }

  private final Opener owner;
  private final Meter meter;
  private final RunContext context;
  // Runs inside another may overlap, so only the outermost looks for changed files.
  private final boolean outermost;
  private final boolean usesTools;
  private @Nullable Stopwatch stopwatch;
  private Duration took = Duration.ZERO;

  private @Nullable String answer;

  private RunScope(Opener owner, RunContext child, boolean usesTools) {
    this.owner = owner;
    this.usesTools = usesTools;
    owner.recordings().recorder().ifPresent(to -> owner.workbench().tracker().ignore(to.path()));
    this.meter = new Meter(child.run());
    this.outermost = !child.run().isNested();
    // What code starts shares the budget of its cell or task, or a loop would have no limit.
    RunContext own = child.openCalls().isEmpty() ? child.withOwnBudget() : child;
    this.context =
        (outermost ? own.watchedBy(new Diagnostics(owner.settings())) : own).watchedBy(meter);
  }

  RunContext context() {
    return context;
  }

  void start(String agent, ModelChain.Source source, int toolsLeftOut) {
    Workbench workbench = owner.workbench();
    context.emit(
        new Event.RunStarted(
            agent.isEmpty() ? null : agent,
            source.model(),
            source.host(),
            source.recording(),
            workbench.workspace().root(),
            workbench.isTemporary(),
            owner.cell().log().path(),
            workbench.commands().describeSandbox(),
            toolsLeftOut));
    if (outermost && usesTools) {
      owner.cell().enterTask();
    }
    stopwatch = new Stopwatch();
  }

  void answer(String text) {
    answer = text;
  }

  RunReport report(Task task, @Nullable IagentException failure) {
    return new RunReport(
        answer == null || failure != null ? "" : answer,
        meter.calls(),
        meter.totals(),
        took,
        failure,
        task.prompt(),
        task.maxSteps(),
        meter.ran());
  }

  @Override
  public void close() {
    took = stopwatch == null ? Duration.ZERO : stopwatch.elapsed();
    try {
      if (outermost && usesTools) {
        finishOutermost();
      }
    } finally {
      if (stopwatch != null) {
        context.emit(new Event.RunEnded(answer != null, meter.totals(), stopwatch.elapsed()));
      }
    }
  }

  private void finishOutermost() {
    if (stopwatch != null) {
      owner.cell().leaveTask(context);
    } else {
      owner.workbench().reportChanges(owner.cell().run(), context);
    }
    owner.cell().log().flush().ifPresent(context::notice);
    owner.recordings().recorder().ifPresent(recorder -> recorder.end(context, answer != null));
  }

  /**
   * Logs a run's timings, as far as the setting log_level asks. It logs no task, reply or result.
   */
  private record Diagnostics(Settings settings) implements Listener {
    @Override
    public void onEvent(Stamped stamped) {
      if (stamped.event() instanceof Event.Replied replied && wants("info", "debug")) {
        log("Replied in " + replied.took().toMillis() + " ms: " + replied.reply().usage());
      } else if (stamped.event() instanceof Event.CallFinished finished && wants("debug")) {
        log("Ran " + finished.call().name() + " in " + finished.took().toMillis() + " ms");
      }
    }

    private boolean wants(String... levels) {
      return List.of(levels).contains(settings.text(Setting.LOG_LEVEL).orElseThrow());
    }

    private static void log(String line) {
      System.getLogger("dev.iagent").log(System.Logger.Level.INFO, line);
    }
  }
}
