package dev.iagent.cell.render;

import dev.iagent.agent.Event;
import dev.iagent.agent.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The displays of what a cell's code asks for. Each of the first has its own, amid what the code
 * prints, since they may overlap. The rest share one. Callers hold {@code lock}.
 */
final class CodeDisplays {
  private static final int MAX_OPEN_TASKS = 3;

  private record Place(Displays displays, Supplier<Block> drawing) {}

  private final Screen screen;
  private final Object lock;
  private final SpanView view;
  private final Set<Span> placed = new HashSet<>();
  private final Map<Span, Place> alone = new LinkedHashMap<>();
  private final List<Span> folded = new ArrayList<>();
  private final Displays ofFolded;
  private int runs;

  CodeDisplays(Screen screen, Object lock, SpanView view) {
    this.screen = screen;
    this.lock = lock;
    this.view = view;
    this.ofFolded = new Displays(screen, lock);
  }

  /** Takes an event from inside a run or a call that the code has asked for. */
  void follow(Span asked, Span.Entry entry) {
    // A run may be refused before it has anything to show.
    if (!placed.contains(asked) && view.shows(entry.event())) {
      place(asked);
    }
    Place place = alone.get(asked);
    if (place == null) {
      ofFolded.changed();
    } else if (entry.event() instanceof Event.Ended && entry.span().equals(asked)) {
      alone.remove(asked);
      finish(place);
    } else {
      place.displays().changed();
    }
  }

  void goOnBelowAnswer() {
    for (Place place : alone.values()) {
      place.displays().goOnBelow(view.settledPart(place.drawing()), place.drawing());
    }
  }

  void close() {
    alone.values().forEach(CodeDisplays::finish);
    if (!folded.isEmpty()) {
      ofFolded.add(view.fold(folded, /* over= */ true).output());
    }
  }

  private void place(Span asked) {
    placed.add(asked);
    boolean staysOpen = asked.input() instanceof Event.RunStarted && ++runs <= MAX_OPEN_TASKS;
    if (placed.size() <= SpanView.SHOWN_ALONE) {
      var place = new Place(new Displays(screen, lock), () -> view.framed(asked, staysOpen));
      alone.put(asked, place);
      place.displays().begin(place.drawing());
    } else {
      folded.add(asked);
      ofFolded.begin(() -> view.fold(folded, /* over= */ false));
    }
  }

  private static void finish(Place place) {
    place.displays().add(place.drawing().get().output());
  }
}
