package dev.iagent.cell.render;

import dev.iagent.util.Stopwatch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Deals a cell's pieces out to displays, within two limits of Jupyter's: the server drops messages
 * that come too fast, and JupyterLab hides outputs past the fiftieth. So redraws are spaced out,
 * and the later pieces of a long cell share displays. Callers hold {@code lock}.
 */
final class Displays {
  private static final long REDRAW_MILLIS = 100;
  // Each redraw sends all that its display holds, so a large one is redrawn less often.
  private static final long MAX_CHARS_A_MILLI = 300;
  private static final int UNSHARED = 24;
  private static final int MAX_NAMES = 40;

  private final Screen screen;
  private final Object lock;
  private final List<Output> finished = new ArrayList<>();
  private @Nullable Supplier<Block> unfinished;
  private Screen.@Nullable Live display;
  private int closed;
  private boolean redrawDue;
  private @Nullable Stopwatch sinceBegun;
  private Stopwatch sinceDrawn = new Stopwatch();

  Displays(Screen screen, Object lock) {
    this.screen = screen;
    this.lock = lock;
  }

  /** Starts a piece that {@link #add} will finish. It is drawn only when a display needs it. */
  void begin(Supplier<Block> piece) {
    unfinished = piece;
    showOrRedraw();
  }

  /** The same, but after a quick piece it waits as a redraw does, and may be over by then. */
  void beginSoon(Supplier<Block> piece) {
    if (sinceBegun != null && sinceBegun.elapsed().toMillis() < REDRAW_MILLIS) {
      unfinished = piece;
      changed();
    } else {
      begin(piece);
    }
    sinceBegun = new Stopwatch();
  }

  /** Puts a piece that still waits on the screen, above whatever comes next. */
  void showWaiting() {
    if (display == null && unfinished != null) {
      showOrRedraw();
    }
  }

  /** Adds a finished piece, in the place of the unfinished one if there is one. */
  void add(Output piece) {
    unfinished = null;
    finished.add(piece);
    if (finished.size() >= capacity()) {
      close();
    } else {
      showOrRedraw();
    }
  }

  /** Leaves a part of the unfinished piece where it is, and goes on in a new display. */
  void goOnBelow(Block settled, Supplier<Block> rest) {
    add(settled.output());
    close();
    begin(rest);
  }

  /** Notes that the unfinished piece has changed. */
  void changed() {
    if (!redrawDue && (display != null || unfinished != null)) {
      redrawDue = true;
      // After a quiet spell, such as the wait for a model's first word, there is no delay.
      long pause = Math.max(REDRAW_MILLIS, finishedChars() / MAX_CHARS_A_MILLI);
      long delay = pause - sinceDrawn.elapsed().toMillis();
      CompletableFuture.delayedExecutor(delay, TimeUnit.MILLISECONDS).execute(this::redraw);
    }
  }

  /** Closes the current display, which is never updated again. */
  void close() {
    if (finished.isEmpty()) {
      return;
    }
    Output last = drawing();
    if (display == null) {
      screen.show(last);
      sinceDrawn = new Stopwatch();
    } else {
      display.close(last);
    }
    display = null;
    finished.clear();
    closed++;
  }

  private long finishedChars() {
    return finished.stream().mapToLong(piece -> piece.html().length()).sum();
  }

  // Grows slowly, since each redraw sends all that its display holds.
  private int capacity() {
    int shared = closed + 1 - UNSHARED;
    return closed + 1 >= MAX_NAMES ? Integer.MAX_VALUE : shared <= 0 ? 1 : shared * shared;
  }

  private void showOrRedraw() {
    if (display == null) {
      display = screen.open(drawing());
      sinceDrawn = new Stopwatch();
    } else {
      changed();
    }
  }

  private void redraw() {
    synchronized (lock) {
      redrawDue = false;
      if (display != null) {
        display.update(drawing());
        sinceDrawn = new Stopwatch();
      } else {
        showWaiting();
      }
    }
  }

  private Output drawing() {
    var pieces = new ArrayList<>(finished);
    if (unfinished != null) {
      pieces.add(unfinished.get().output());
    }
    return Views.stack(pieces);
  }
}
