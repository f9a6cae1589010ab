package dev.iagent.runtime;

import dev.iagent.core.Event;
import dev.iagent.core.IagentException;
import dev.iagent.core.RunContext;
import dev.iagent.core.RunReport;
import dev.iagent.core.Stopwatch;
import dev.iagent.core.ToolCall;
import dev.iagent.loop.Meter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Counts what a run takes, and closes its accounts however it ends. */
final class Bookkeeping {
  private final Runs runs;
  private final boolean outermost;
  private final Meter meter = new Meter();
  private final List<ToolCall> calls = Collections.synchronizedList(new ArrayList<>());

  private Bookkeeping(Runs runs, boolean outermost) {
    this.runs = runs;
    this.outermost = outermost;
  }

  /** For the run that a cell starts. */
  static Bookkeeping outermost(Runs runs) {
    return new Bookkeeping(runs, true);
  }

  /** For a run inside another. It does not look for changed files, since such runs may overlap. */
  static Bookkeeping inner(Runs runs) {
    return new Bookkeeping(runs, false);
  }

  Meter meter() {
    return meter;
  }

  /** Does the work, and returns its answer. */
  String around(RunContext outer, Function<RunContext, String> work) {
    Session session = runs.session();
    Workbench workbench = session.workbench();
    RunContext context =
        outer.watchedBy(meter.andThen(session.ledger().listener()).andThen(this::follow));
    session.heldLimits().hold(workbench.workspace());
    Optional<Runnable> effect =
        workbench
            .taskEffects()
            .filter(any -> outermost)
            .map(effects -> effects.follow(runs.cell()));
    var stopwatch = new Stopwatch();
    boolean answered = false;
    try {
      String answer = work.apply(context);
      report(answer, stopwatch, null);
      answered = true;
      return answer;
    } catch (IagentException e) {
      report("", stopwatch, e);
      throw e;
    } finally {
      if (outermost) {
        session.history().log().takeFailure().ifPresent(e -> context.notice(e.getMessage()));
        workbench.reportChanges(runs.cell(), context);
        effect.ifPresent(Runnable::run);
      }
      context.emit(new Event.RunEnded(answered, meter.totals(), stopwatch.elapsed()));
    }
  }

  private void report(String answer, Stopwatch stopwatch, @Nullable IagentException failure) {
    if (outermost) {
      runs.session()
          .lastRun()
          .taskEnded(
              new RunReport(
                  answer, List.copyOf(calls), meter.totals(), stopwatch.elapsed(), failure));
    }
  }

  private void follow(Event event) {
    if (event instanceof Event.Nested nested) {
      follow(nested.event());
    } else if (event instanceof Event.FilesChanged files) {
      Session session = runs.session();
      session.folderTools().noteAgentsChanges(files.changes(), session.workbench().workspace());
    } else if (event instanceof Event.Replied replied) {
      runs.rewind().keep();
      calls.addAll(replied.reply().message().calls());
    }
  }
}
