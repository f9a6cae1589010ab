package dev.iagent.cell.render;

import dev.iagent.agent.Event;
import dev.iagent.agent.FileChange;
import dev.iagent.agent.Listener;
import dev.iagent.agent.Request;
import dev.iagent.agent.RunId;
import dev.iagent.cell.render.KeptTrace.NestedRun;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Draws the events of one cell as they happen. Any thread may call it. */
public final class Trace implements Listener, AutoCloseable {
  private final Viewer viewer;
  private final Screen screen;
  private final BooleanSupplier replaying;
  private final Predicate<String> isNews;
  private boolean hasReplayed;
  private final Displays displays;
  private final Map<RunId, NestedRun> nested = new HashMap<>();
  private @Nullable ManyCalls manyCalls;
  private int nestedInPiece;
  private boolean inRun;
  private boolean closed;
  private String rewrittenSystem = "";
  private @Nullable StepView step;
  private @Nullable Calls directCalls;

  public Trace(Screen screen, Viewer viewer) {
    this(screen, viewer, () -> false, any -> true);
  }

  /**
   * While a recording plays, times are left out: they are not the model's, and differ at each run.
   *
   * @param isNews whether the details of a header differ from those last shown
   */
  public Trace(Screen screen, Viewer viewer, BooleanSupplier replaying, Predicate<String> isNews) {
    this.isNews = isNews;
    this.replaying = replaying;
    this.viewer = viewer;
    this.screen = screen;
    this.displays = new Displays(screen, this);
  }

  @Override
  public void onEvent(Stamped stamped) {
    accept(stamped.event(), stamped.run().path().stream().skip(1).toList());
  }

  /** A trace for the calls that the cell's own code makes. */
  public synchronized CodeTrace ofCode(RunId cell) {
    finishPiece();
    displays.close();
    return new CodeTrace(cell, this, screen, viewer);
  }

  /** {@code inner} leads from the run that this trace draws to the run of the event. */
  synchronized void accept(Event event, List<RunId> inner) {
    if (closed) {
      return;
    }
    if (!isRoutine(event)) {
      displays.showWaiting();
    }
    if (event instanceof Event.CodeOutput output) {
      screen.publish(output.kind(), output.content());
    } else if (inner.isEmpty()) {
      draw(event);
    } else {
      nested
          .computeIfAbsent(inner.get(0), run -> beginNested(run.title()))
          .accept(event, inner.subList(1, inner.size()));
      displays.changed();
    }
  }

  /** Whether no question or other output can follow it, which would land above a waiting step. */
  private static boolean isRoutine(Event event) {
    return event instanceof Event.StepStarted
        || event instanceof Event.TextDelta
        || event instanceof Event.Replied
        || event instanceof Event.CallFinished
        || (event instanceof Event.CallStarted call
            && call.tool() != null
            && call.tool().readOnly());
  }

  public void showAnswer(String question, String answer) {
    accept(new Event.Answered(question, answer, /* isRecorded= */ false), List.of());
  }

  public Viewer viewer() {
    return viewer;
  }

  boolean isTimed() {
    return !hasReplayed && !replaying.getAsBoolean();
  }

  String time(Duration took) {
    return isTimed() ? Formats.duration(took) : "";
  }

  private void draw(Event event) {
    hasReplayed |= event instanceof Event.Replied replied && replied.reply().origin().isReplayed();
    if (event instanceof Event.RunStarted run) {
      inRun = true;
      rewrittenSystem = "";
      show(RunFrame.header(run, isNews, !isTimed(), viewer).output());
    } else if (event instanceof Event.StepStarted start) {
      beginStep(start);
    } else if (event instanceof Event.RequestRewritten rewritten) {
      followRewrite(rewritten.request());
    } else if (event instanceof Event.Notice notice) {
      notice(Layout.notice(viewer.say(notice.text())));
    } else if (event instanceof Event.Answered answered) {
      notice(Asides.answer(answered, viewer));
    } else if (event instanceof Event.Remark remark) {
      showProgress(new Event.Progress(remark.text(), /* over= */ true));
    } else if (event instanceof Event.Intervened rail) {
      notice(Asides.guardRail(rail.text(), viewer));
    } else if (event instanceof Event.Progress progress) {
      showProgress(progress);
    } else if (event instanceof Event.ApprovalAsked asked) {
      tellCalls(calls -> calls.running().forEach(CallCard::awaitUser));
      notice(Asides.approval(asked, viewer));
    } else if (event instanceof Event.TeamAnswered team) {
      show(Layout.row(viewer.say("Answer"), Markdown.answer(viewer.mask(team.answer()))).output());
    } else if (event instanceof Event.Summarised made) {
      notice(Asides.summary(made, viewer));
    } else if (event instanceof Event.DataShown data) {
      show(Layout.row(viewer.say("Data"), DataView.draw(data.value())).output());
    } else if (event instanceof Event.TodosShown shown) {
      tellCalls(calls -> calls.showInstead(shown.call(), Asides.checklist(shown.todos())));
    } else if (event instanceof Event.FilesChanged files) {
      showFiles(files.changes());
    } else if (event instanceof Event.RunEnded end) {
      inRun = false;
      show(RunFrame.footer(end, isTimed(), viewer).output());
    } else {
      if (step != null) {
        step.follow(event);
      }
      followCalls(event);
      displays.changed();
    }
  }

  /** Adds any other output of the cell, so that it keeps its place and counts towards the limit. */
  public synchronized void show(Output output) {
    finishPiece();
    displays.add(output);
  }

  /** Shows news that the next call of this, or of {@link #show}, will replace. */
  synchronized void showForNow(Block news) {
    finishPiece();
    displays.begin(() -> news);
  }

  /** Gives whatever is still open its last form. Later events are ignored. */
  @Override
  public synchronized void close() {
    closed = true;
    finishPiece();
    displays.close();
  }

  /** What has not yet been given its last form. */
  synchronized Output unfinished() {
    return displays.drawing();
  }

  private NestedRun beginNested(String title) {
    var run = new NestedRun(title, /* staysOpen= */ false, viewer);
    if (++nestedInPiece <= ManyCalls.SHOWN_ALONE) {
      tellCalls(calls -> calls.notice(run::draw));
      return run;
    }
    if (manyCalls == null) {
      var many = new ManyCalls(viewer);
      manyCalls = many;
      tellCalls(calls -> calls.notice(many::draw));
    }
    manyCalls.add(run);
    return run;
  }

  private void beginStep(Event.StepStarted start) {
    finishPiece();
    var next = new StepView(start, RequestView.Detail.BRIEF, viewer);
    step = next;
    displays.beginSoon(() -> next.draw(false));
  }

  private void followRewrite(Request sent) {
    if (step != null) {
      step.saw(sent, !sent.system().equals(rewrittenSystem));
      rewrittenSystem = sent.system();
      displays.changed();
    }
  }

  private void followCalls(Event event) {
    if (event instanceof Event.CallStarted started) {
      tellCalls(calls -> calls.start(started.call(), started.tool()));
    } else if (event instanceof Event.CallResumed resumed) {
      tellCalls(calls -> calls.running().forEach(card -> card.resume(resumed.edited())));
    } else if (event instanceof Event.CallPrinted printed) {
      tellCalls(calls -> calls.print(printed.call(), printed.text()));
    } else if (event instanceof Event.CallFinished done) {
      tellCalls(calls -> calls.finish(done.call(), done.result(), time(done.took())));
    }
    if (directCalls != null && directCalls.areFinished()) {
      finishPiece();
    }
  }

  private void tellCalls(Consumer<Calls> news) {
    if (step != null) {
      news.accept(step.calls());
    } else if (directCalls != null) {
      news.accept(directCalls);
    } else {
      var calls = new Calls(Caller.USER, viewer);
      news.accept(calls);
      directCalls = calls;
      displays.begin(() -> calls.draw(false));
    }
  }

  private void notice(Block notice) {
    if (step != null) {
      step.notice(notice);
    } else if (directCalls != null) {
      directCalls.notice(() -> notice);
    } else {
      displays.add(notice.output());
    }
    displays.changed();
  }

  private void showProgress(Event.Progress progress) {
    String text = viewer.say(progress.text());
    var line = new Block(Style.MESSAGE.of(Layout.withCode(text)), text);
    if (progress.over()) {
      notice(line);
    } else if (step == null) {
      showForNow(line);
    }
  }

  private void showFiles(List<FileChange> changes) {
    if (!changes.isEmpty()) {
      Block cards = new FileCards(viewer).draw(changes);
      show((inRun ? Layout.row(viewer.say("Files"), cards) : cards).output());
    }
  }

  private void finishPiece() {
    if (manyCalls != null) {
      manyCalls.end();
      manyCalls = null;
    }
    nestedInPiece = 0;
    if (step != null) {
      displays.add(step.draw(true).output());
    } else if (directCalls != null) {
      displays.add(directCalls.draw(true).output());
    }
    step = null;
    directCalls = null;
  }
}
