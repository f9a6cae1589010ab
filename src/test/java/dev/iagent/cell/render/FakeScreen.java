package dev.iagent.cell.render;

import dev.iagent.util.Language;
import dev.iagent.util.Secrets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;

/** Keeps what a notebook would: the latest form of each display. */
final class FakeScreen implements Screen {
  private final List<Output> outputs = new ArrayList<>();
  private final Set<Integer> open = new HashSet<>();
  private int updates;
  private int lateUpdates;

  static FakeScreen showing(Secrets secrets, List<?> events) {
    var screen = new FakeScreen();
    try (var trace = new Trace(screen, new Viewer(secrets, () -> Language.EN))) {
      new Script(trace).play(events.toArray());
    }
    return screen;
  }

  static FakeScreen showing(Object... events) {
    return showing(new Secrets(), List.of(events));
  }

  static Document parse(Output output) {
    return Jsoup.parseBodyFragment(output.html());
  }

  @Override
  public synchronized void show(Output output) {
    outputs.add(output);
  }

  @Override
  public synchronized Live open(Output first) {
    int index = outputs.size();
    outputs.add(first);
    open.add(index);
    return new Live() {
      @Override
      public void update(Output output) {
        redraw(index, output, false);
      }

      @Override
      public void close(Output last) {
        redraw(index, last, true);
      }
    };
  }

  private synchronized void redraw(int index, Output output, boolean last) {
    updates++;
    lateUpdates += open.contains(index) ? 0 : 1;
    outputs.set(index, output);
    if (last) {
      open.remove(index);
    }
  }

  synchronized List<Output> outputs() {
    return List.copyOf(outputs);
  }

  synchronized int updates() {
    return updates;
  }

  /** Whether every display has been closed, and left alone since. */
  synchronized boolean isSettled() {
    return open.isEmpty() && lateUpdates == 0;
  }

  Document page() {
    return parse(Views.stack(outputs()));
  }

  String text() {
    return Views.stack(outputs()).text();
  }

  static Viewer viewer() {
    return new Viewer(new Secrets(), () -> Language.EN);
  }
}
