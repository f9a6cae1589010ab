package dev.iagent.cell.render;

import dev.iagent.agent.Event;
import dev.iagent.agent.Listener;
import dev.iagent.agent.Meter;
import dev.iagent.agent.RunId;
import dev.iagent.cell.render.KeptTrace.NestedRun;
import dev.iagent.util.Stopwatch;
import dev.iagent.util.Texts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Draws the requests, tasks and tool calls that a cell's code makes. Each has a display of its own
 * amid what the code prints, since they may overlap. Any thread may call it.
 */
public final class CodeTrace implements Listener {
  private static final int MAX_OPEN_TASKS = 3;

  private record Entry(ManyCalls.Item item, Displays displays, boolean alone) {}

  private final Trace cell;
  private final Screen screen;
  private final Viewer viewer;
  private final Meter meter;
  private final Stopwatch stopwatch = new Stopwatch();
  private final Map<Object, Entry> open = new LinkedHashMap<>();
  private final ManyCalls many;
  private final Displays ofMany;
  private int entries;
  private int runs;
  private long embedded;
  private String embedder = "";
  private boolean closed;

  CodeTrace(RunId run, Trace cell, Screen screen, Viewer viewer) {
    this.cell = cell;
    this.screen = screen;
    this.viewer = viewer;
    this.meter = new Meter(run);
    this.many = new ManyCalls(viewer);
    this.ofMany = new Displays(screen, this);
  }

  @Override
  public synchronized void onEvent(Stamped stamped) {
    Event event = stamped.event();
    List<RunId> path = stamped.run().path();
    if (closed
        || event instanceof Event.CodeOutput
        || event instanceof Event.FilesChanged
        || event instanceof Event.Progress) {
      cell.accept(event, List.of());
      return;
    }
    meter.onEvent(stamped);
    if (path.isEmpty()) {
      followCalls(event);
    } else {
      followRun(event, path);
    }
  }

  /** Ends the trace, with the totals if there were several runs. */
  public synchronized void finish(boolean ok) {
    closeDisplays();
    if (embedded > 0) {
      cell.show(
          Views.message(
              viewer.say(
                  "Embedded " + Texts.count(embedded, "text") + " with `" + embedder + "`.")));
    }
    if (runs > 1) {
      cell.show(
          RunFrame.footer(
                  new Event.RunEnded(ok, meter.totals(), stopwatch.elapsed()),
                  cell.isTimed(),
                  viewer)
              .output());
    }
  }

  private void closeDisplays() {
    closed = true;
    open.values().stream()
        .filter(Entry::alone)
        .forEach(entry -> entry.displays().add(entry.item().draw().output()));
    if (entries > ManyCalls.SHOWN_ALONE) {
      many.end();
      ofMany.add(many.draw().output());
    }
  }

  private void followRun(Event event, List<RunId> path) {
    RunId run = path.get(0);
    // A run that has not started may yet be refused, and then has nothing to show.
    if (!open.containsKey(run) && !(event instanceof Event.RunStarted)) {
      cell.accept(event, List.of());
      return;
    }
    if (!open.containsKey(run) && event instanceof Event.RunStarted started) {
      runs++;
      String agent = Objects.requireNonNullElse(started.agent(), "agent");
      begin(
          run,
          run.title().isEmpty()
              ? new NestedRun(agent, runs <= MAX_OPEN_TASKS, viewer)
              : new RequestCard(run.title(), started, viewer));
    }
    change(
        run,
        item -> {
          if (item instanceof RequestCard request) {
            request.accept(event);
          } else {
            ((NestedRun) item).accept(event, path.subList(1, path.size()));
          }
        });
  }

  private void followCalls(Event event) {
    if (event instanceof Event.Embedded made) {
      embedded += made.texts();
      embedder = made.model();
    } else if (event instanceof Event.CallStarted started) {
      var card = new CallCard(started.call(), Caller.MODEL, viewer);
      card.start(started.tool());
      begin(started.call(), card);
    } else if (event instanceof Event.CallPrinted printed) {
      change(printed.call(), card -> ((CallCard) card).print(printed.text()));
    } else if (event instanceof Event.TodosShown shown) {
      change(shown.call(), card -> ((CallCard) card).showInstead(Asides.checklist(shown.todos())));
    } else if (event instanceof Event.CallFinished done) {
      change(done.call(), card -> ((CallCard) card).finish(done.result(), cell.time(done.took())));
    } else if (event instanceof Event.ApprovalAsked asked) {
      cell.show(Asides.approval(asked, viewer).output());
    } else if (!(event instanceof Event.CallResumed)) {
      cell.accept(event, List.of());
    }
  }

  private void begin(Object key, ManyCalls.Item item) {
    boolean alone = ++entries <= ManyCalls.SHOWN_ALONE;
    Displays displays = alone ? new Displays(screen, this) : ofMany;
    open.put(key, new Entry(item, displays, alone));
    if (!alone) {
      many.add(item);
    }
    displays.begin(alone ? item::draw : many::draw);
  }

  private void change(Object key, Consumer<ManyCalls.Item> news) {
    Entry entry = open.get(key);
    if (entry == null) {
      return;
    }
    news.accept(entry.item());
    if (entry.item().isFinished()) {
      open.remove(key);
    }
    if (entry.alone() && entry.item().isFinished()) {
      entry.displays().add(entry.item().draw().output());
    } else {
      entry.displays().changed();
    }
  }
}
