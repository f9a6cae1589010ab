package dev.iagent.cell.render;

import dev.iagent.agent.Event;
import dev.iagent.agent.Listener;
import dev.iagent.agent.Span;
import dev.iagent.util.Text;
import dev.iagent.util.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Keeps a cell's outputs in step with its tree of spans. It decides only what is drawn when, and
 * into which display; {@link SpanView} does the drawing. Any thread may call it.
 */
public final class Trace implements Listener, AutoCloseable {
  private static final Executor DRAWER =
      Executors.newCachedThreadPool(work -> Threads.unstarted("trace", work));

  private final Queue<Span.Entry> waiting = new ConcurrentLinkedQueue<>();
  private final Viewer viewer;
  private final Screen screen;
  private final BooleanSupplier replaying;
  private final Predicate<String> isNews;
  private final Displays displays;
  private CodeDisplays ofCode;
  // The entries of the piece that is still growing, such as a step with its calls.
  private List<Span.Entry> piece = new ArrayList<>();
  private SpanView view;
  private volatile boolean hasReplayed;
  private boolean closed;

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
    this.view = newView();
    this.ofCode = new CodeDisplays(screen, this, newView());
  }

  @Override
  public void onEvent(Span.Entry entry) {
    waiting.add(entry);
    boolean isBeforeSending =
        entry.event() instanceof Event.RequestStarted || entry.event() instanceof Event.Numbered;
    if (isBeforeSending
        && entry.span().input() instanceof Event.RequestStarted request
        && request.step() > 1) {
      // The step before gets its last form while this request is on its way.
      DRAWER.execute(this::catchUp);
    } else {
      catchUp();
    }
  }

  private synchronized void catchUp() {
    while (!waiting.isEmpty()) {
      follow(waiting.remove());
    }
  }

  private void follow(Span.Entry entry) {
    if (closed) {
      return;
    }
    Event event = entry.event();
    hasReplayed |= event instanceof Event.Replied replied && replied.reply().origin().isReplayed();
    if (!isRoutine(event)) {
      displays.showWaiting();
    }
    Span part =
        entry.span().path().stream()
            .filter(span -> !SpanView.isUnframed(span))
            .findFirst()
            .orElse(null);
    if (event instanceof Event.CodeOutput output) {
      screen.publish(output.kind(), output.content());
    } else if (event instanceof Event.Progress progress && !progress.over()) {
      if (!SpanView.isStep(piece)) {
        showForNow(progress.text());
      }
    } else if (part == null || event instanceof Event.Passing) {
      followCell(entry);
    } else if (part.parent().orElseThrow().isFor(Event.Purpose.CODE)) {
      ofCode.follow(part, entry);
    } else if (event instanceof Event.Started && entry.span().equals(part)) {
      append(entry);
    } else if (event instanceof Event.CallFinished && !SpanView.isStep(piece) && allHaveEnded()) {
      finishPiece();
    } else {
      displays.changed();
    }
  }

  /** Whether no question or other output can follow it, which would land above a waiting step. */
  private static boolean isRoutine(Event event) {
    return event instanceof Event.RequestStarted
        || event instanceof Event.Numbered
        || event instanceof Event.Together
        || event instanceof Event.TextDelta
        || event instanceof Event.Replied
        || event instanceof Event.CallFinished
        || (event instanceof Event.CallStarted call
            && call.tool() != null
            && call.tool().readOnly());
  }

  private boolean allHaveEnded() {
    return piece.stream()
        .filter(entry -> entry.event() instanceof Event.Started)
        .allMatch(start -> start.span().output().isPresent());
  }

  /** Takes an event of the cell itself, of its task or of its code. */
  private void followCell(Span.Entry entry) {
    boolean isOfCode = entry.span().isFor(Event.Purpose.CODE);
    if (isOfCode && entry.event() instanceof Event.Started) {
      // What the code prints must come below all that has been drawn.
      finishPiece();
      displays.close();
    } else if (isOfCode && entry.event() instanceof Event.Ended) {
      ofCode.close();
      ofCode = new CodeDisplays(screen, this, newView());
    }
    if (entry.event() instanceof Event.Note || entry.event() instanceof Event.Ended) {
      append(entry);
    }
  }

  private void append(Span.Entry entry) {
    if (SpanView.continues(piece, entry)) {
      piece.add(entry);
      displays.changed();
    } else if (entry.event() instanceof Event.Started) {
      finishPiece();
      piece.add(entry);
      Supplier<Block> drawing = () -> view.piece(piece, /* over= */ false);
      if (SpanView.isStep(piece)) {
        displays.beginSoon(drawing);
      } else {
        displays.begin(drawing);
      }
    } else {
      Block alone = view.piece(List.of(entry), /* over= */ true);
      if (!alone.isEmpty()) {
        finishPiece();
        displays.add(alone.output());
      }
    }
  }

  /** Adds any other output of the cell, so that it keeps its place and counts towards the limit. */
  public synchronized void show(Output output) {
    catchUp();
    finishPiece();
    displays.add(output);
  }

  /**
   * The client has put a question and its answer below the displays. So whatever is still at work
   * goes on in a new display below those.
   */
  public synchronized void goOnBelowAnswer() {
    catchUp();
    if (closed) {
      return;
    }
    if (!allHaveEnded()) {
      Supplier<Block> drawing = () -> view.piece(piece, /* over= */ false);
      displays.goOnBelow(view.settledPart(drawing), drawing);
    }
    ofCode.goOnBelowAnswer();
  }

  /** Shows news that the next call of this, or of {@link #show}, will replace. */
  synchronized void showForNow(Block news) {
    finishPiece();
    displays.begin(() -> news);
  }

  void showForNow(Text news) {
    showForNow(Layout.remark(viewer.say(news)));
  }

  /** Gives whatever is still open its last form. Later events are ignored. */
  @Override
  public synchronized void close() {
    catchUp();
    closed = true;
    ofCode.close();
    finishPiece();
    displays.close();
  }

  public Viewer viewer() {
    return viewer;
  }

  boolean isTimed() {
    return !hasReplayed && !replaying.getAsBoolean();
  }

  private void finishPiece() {
    if (!piece.isEmpty()) {
      displays.add(view.piece(piece, /* over= */ true).output());
      piece = new ArrayList<>();
      view = newView();
    }
  }

  private SpanView newView() {
    return new SpanView(viewer, this::isTimed, isNews);
  }
}
