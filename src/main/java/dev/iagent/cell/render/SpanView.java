package dev.iagent.cell.render;

import dev.iagent.agent.Event;
import dev.iagent.agent.Event.Purpose;
import dev.iagent.agent.Span;
import dev.iagent.agent.ToolCall;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Draws spans as they stand. A run is drawn in pieces: its header, each step with its calls, its
 * files, its footer. A run inside a call is the same pieces in a frame.
 */
final class SpanView {
  /** How many runs and calls have a place of their own, before the rest are folded. */
  static final int SHOWN_ALONE = 12;

  /** How many steps of a run that is over stand unfolded, and how many share a fold. */
  static final int STEPS_IN_FOLD = 25;

  private static final int MAX_IN_VIEW = 3;
  private static final int MAX_OF_TASK = 4_000;
  private static final int MAX_OF_FRAME = 1_000_000;
  private static final int MAX_OF_FOLD = 1_500_000;

  private final Viewer viewer;
  private final BooleanSupplier isTimed;
  private final Predicate<String> isNews;
  private final boolean isNumbered;
  // What can no longer change is drawn once, however often what holds it is.
  private final IdentityHashMap<Object, Block> finished = new IdentityHashMap<>();

  // The entries and spans that stand above a question, in a display that is closed.
  private final Set<Object> settled = Collections.newSetFromMap(new IdentityHashMap<>());
  private boolean isSettling;

  SpanView(Viewer viewer, BooleanSupplier isTimed, Predicate<String> isNews) {
    this(viewer, isTimed, isNews, /* isNumbered= */ true);
  }

  private SpanView(
      Viewer viewer, BooleanSupplier isTimed, Predicate<String> isNews, boolean isNumbered) {
    this.isNumbered = isNumbered;
    this.viewer = viewer;
    this.isTimed = isTimed;
    this.isNews = isNews;
  }

  /** Whether a span's pieces are the cell's own outputs, as those of a typed task are. */
  static boolean isUnframed(Span span) {
    return span.isFor(Purpose.CELL)
        || span.isFor(Purpose.CODE)
        || (span.isFor(Purpose.TASK) && span.parent().orElseThrow().isFor(Purpose.CELL));
  }

  static boolean isStep(List<Span.Entry> piece) {
    return !piece.isEmpty() && piece.get(0).event() instanceof Event.RequestStarted;
  }

  /** Whether an entry belongs to the piece before it, as a step's calls and notices do. */
  static boolean continues(List<Span.Entry> piece, Span.Entry next) {
    Event event = next.event();
    return !piece.isEmpty()
        && piece.get(0).event() instanceof Event.Started
        && !(event instanceof Event.RequestStarted
            || event instanceof Event.Ended
            || event instanceof Event.Header
            || Asides.standsAlone(event));
  }

  /** Whether an event gives the run or call that holds it something to show. */
  boolean shows(Event event) {
    return event instanceof Event.Header
        || event instanceof Event.CallStarted
        || !Asides.draw(event, viewer).isEmpty();
  }

  /** All of a cell that has ended. Its largest pieces are left out, until it fits. */
  Block whole(Span cell, int mostCharacters) {
    // Compared runs overlap, so their requests get other numbers each time.
    var view = new SpanView(viewer, isTimed, isNews, /* isNumbered= */ false);
    return fitted(view.pieces(unframed(cell).toList(), /* over= */ true), mostCharacters);
  }

  /** The same away from its cell: each task has its words, and a long one's steps are folded. */
  Block again(Span run, int mostCharacters) {
    List<Block> drawn = new ArrayList<>();
    List<List<Span.Entry>> steps = new ArrayList<>();
    for (List<Span.Entry> piece : split(unframed(run).toList())) {
      if (isStep(piece)) {
        steps.add(piece);
        continue;
      }
      drawn.addAll(folded(steps));
      steps.clear();
      drawn.add(piece(piece, /* over= */ true));
      if (piece.get(0).event() instanceof Event.Header) {
        String task =
            Texts.cutMiddle(viewer.mask(ShownRun.asked(piece.get(0).span())), MAX_OF_TASK);
        drawn.add(
            task.isEmpty()
                ? Block.NONE
                : Layout.row(viewer.say("Task"), Block.of(Style.LINE_OF_TEXT, task)));
      }
    }
    drawn.addAll(folded(steps));
    return fitted(drawn, mostCharacters);
  }

  /** The last step stays in view. */
  private List<Block> folded(List<List<Span.Entry>> steps) {
    List<Block> drawn = steps.stream().map(step -> piece(step, /* over= */ true)).toList();
    if (steps.size() <= STEPS_IN_FOLD) {
      return drawn;
    }
    int first = ((Event.RequestStarted) steps.get(0).get(0).event()).step();
    int last = steps.size() - 1;
    List<Block> folds = new ArrayList<>();
    for (int from = 0; from < last; from += STEPS_IN_FOLD) {
      int to = Math.min(last, from + STEPS_IN_FOLD);
      Block title = Block.of(Style.BOLD, viewer.say("Steps {0}–{1}", first + from, first + to - 1));
      folds.add(
          Layout.panel(
              title, Block.NONE, false, Block.stack(drawn.subList(from, to)).inside(Style.INSET)));
    }
    folds.add(drawn.get(last));
    return folds;
  }

  private static Stream<Span.Entry> unframed(Span span) {
    return span.entries().stream()
        .flatMap(
            entry ->
                entry.event() instanceof Event.Started && isUnframed(entry.span())
                    ? unframed(entry.span())
                    : Stream.of(entry));
  }

  /** {@code over} says that no more entries will come for the piece. */
  Block piece(List<Span.Entry> piece, boolean over) {
    Event event = piece.get(0).event();
    Span span = piece.get(0).span();
    if (event instanceof Event.RequestStarted) {
      return step(span, piece.subList(1, piece.size()), over);
    } else if (event instanceof Event.Header header) {
      return RunFrame.header(header, isNews, !isTimed.getAsBoolean(), viewer);
    } else if (event instanceof Event.Ended) {
      return RunFrame.footer(span, isTimed.getAsBoolean(), viewer);
    }
    Block drawn = inOrder(piece, Caller.USER, over);
    return event instanceof Event.FilesChanged && span.isFor(Purpose.TASK) && !drawn.isEmpty()
        ? Layout.row(viewer.say("Files"), drawn)
        : drawn;
  }

  /** What has happened so far in a drawing. Later drawings leave that out. */
  Block settledPart(Supplier<Block> drawing) {
    // What was drawn once would be reused, and so neither noted now nor left out later.
    finished.clear();
    isSettling = true;
    Block drawn = drawing.get();
    isSettling = false;
    finished.clear();
    return drawn;
  }

  private boolean isDue(Object part) {
    return isSettling ? settled.add(part) : !settled.contains(part);
  }

  private List<Block> pieces(List<Span.Entry> entries, boolean over) {
    List<List<Span.Entry>> pieces = split(entries);
    List<Block> drawn = new ArrayList<>();
    for (List<Span.Entry> piece : pieces) {
      drawn.add(
          over || drawn.size() < pieces.size() - 1
              ? once(piece.get(0), () -> piece(piece, true))
              : piece(piece, false));
    }
    return drawn;
  }

  private static List<List<Span.Entry>> split(List<Span.Entry> entries) {
    List<List<Span.Entry>> pieces = new ArrayList<>();
    for (int start = 0, end = 1; start < entries.size(); start = end++) {
      while (end < entries.size() && continues(entries.subList(start, end), entries.get(end))) {
        end++;
      }
      pieces.add(entries.subList(start, end));
    }
    return pieces;
  }

  /**
   * A request, with what came after it. Cards keep the reply's order, however the calls overlap.
   */
  private Block step(Span request, List<Span.Entry> after, boolean over) {
    List<ToolCall> calls = request.reply().map(reply -> reply.message().calls()).orElse(List.of());
    Map<Integer, List<Span.Entry>> byPlace = new HashMap<>();
    List<Span.Entry> beforeReply = new ArrayList<>(request.entries());
    int place = 0;
    for (Span.Entry entry : after) {
      place =
          entry.event() instanceof Event.CallStarted call && call.place() > 0
              ? call.place()
              : place;
      boolean isEarly = request.output().isEmpty() || entry.time().isBefore(request.end());
      (isEarly ? beforeReply : byPlace.computeIfAbsent(place, any -> new ArrayList<>())).add(entry);
    }
    beforeReply.sort(Comparator.comparing(Span.Entry::time));
    List<Block> cards = new ArrayList<>();
    for (int at = 0; at <= calls.size(); at++) {
      cards.add(
          at == 0 || byPlace.containsKey(at)
              ? inOrder(byPlace.getOrDefault(at, List.of()), Caller.MODEL, over)
              : isSettling
                  ? Block.NONE
                  : CallCard.waiting(calls.get(at - 1), request, over, viewer));
    }
    boolean isReplyDue = request.output().map(this::isDue).orElse(!isSettling);
    return new StepView(request, over, viewer)
        .draw(
            isDue(request),
            inOrder(beforeReply, Caller.MODEL, over),
            isReplyDue,
            Block.stack(cards));
  }

  /** Notes, calls and runs, one below the other. Those of a long loop are folded. */
  private Block inOrder(List<Span.Entry> entries, Caller caller, boolean over) {
    List<Block> drawn = new ArrayList<>();
    List<Span> spans = new ArrayList<>();
    for (int at = 0; at < entries.size(); at++) {
      Span.Entry entry = entries.get(at);
      if (!(entry.event() instanceof Event.Started)) {
        drawn.add(isDue(entry) ? Asides.draw(entry.event(), viewer) : Block.NONE);
      } else if (spans.add(entry.span()) && spans.size() <= SHOWN_ALONE) {
        if (entry.event() instanceof Event.CallStarted) {
          List<Span.Entry> notes =
              entries.subList(at + 1, entries.size()).stream()
                  .takeWhile(next -> !(next.event() instanceof Event.Started))
                  .toList();
          drawn.add(call(entry.span(), notes, caller, over));
          at += notes.size();
        } else if (entry.span().output().isEmpty() || isDue(entry)) {
          drawn.add(framed(entry.span(), false));
        }
      }
    }
    if (spans.size() > SHOWN_ALONE) {
      drawn.add(fold(spans.subList(SHOWN_ALONE, spans.size()), over));
    }
    return Block.stack(drawn);
  }

  /** {@code notes} are the run's since the call began, such as the answers to its questions. */
  private Block call(Span call, List<Span.Entry> notes, Caller caller, boolean over) {
    List<Span.Entry> all =
        Stream.concat(call.entries().stream(), notes.stream())
            .sorted(Comparator.comparing(Span.Entry::time))
            .toList();
    Supplier<Block> card = () -> CallCard.of(call, caller, over, isTimed.getAsBoolean(), viewer);
    boolean hasEnded = call.output().isPresent();
    // The card tells the outcome, so it follows the questions that led to it.
    int asked = 0;
    for (int at = 0; at < all.size() && !(all.get(at).event() instanceof Event.Started); at++) {
      Event note = all.get(at).event();
      asked =
          note instanceof Event.ApprovalAsked || note instanceof Event.Answered ? at + 1 : asked;
    }
    boolean hasCard = hasEnded ? isDue(call) : !isSettling;
    return Block.stack(
        inOrder(all.subList(0, asked), Caller.MODEL, over || hasEnded),
        !hasCard ? Block.NONE : hasEnded ? once(call, card) : card.get(),
        inOrder(all.subList(asked, all.size()), Caller.MODEL, over || hasEnded));
  }

  /** A call's card, or a run in its frame: open while it works, then folded under its answer. */
  Block framed(Span span, boolean staysOpen) {
    if (span.input() instanceof Event.CallStarted) {
      return call(span, List.of(), Caller.MODEL, false);
    }
    return span.output().isPresent()
        ? once(span, () -> frame(span, true, staysOpen))
        : frame(span, false, staysOpen);
  }

  private Block frame(Span run, boolean over, boolean staysOpen) {
    List<Span.Entry> entries = run.entries();
    int header =
        (int) entries.stream().takeWhile(entry -> !(entry.event() instanceof Event.Header)).count();
    Block before = inOrder(entries.subList(0, header), Caller.MODEL, over);
    if (header == entries.size()) {
      return before;
    }
    // It needs no header of its own: the frame names who runs, and the outer run says where.
    List<Span.Entry> rest = entries.subList(header + 1, entries.size());
    return Block.stack(
        before,
        RunFrame.frame(
            run, number(run), staysOpen, fitted(pieces(rest, over), MAX_OF_FRAME), viewer));
  }

  /**
   * The runs and calls of a long loop, in one fold. Those that still run, or failed, stay in view.
   * The fold is empty until it is over, since all of it would be sent again at each redraw.
   */
  Block fold(List<Span> spans, boolean over) {
    List<Span> failed = spans.stream().filter(Span::hasFailed).toList();
    Block title = Block.of(Style.SPAN, viewer.say("{#0} more call(s)", spans.size()));
    Block facts =
        failed.isEmpty()
            ? Block.NONE
            : Block.of(Accent.RED.bold(), viewer.say("{#0} failed", failed.size()));
    Stream<Span> inView =
        Stream.concat(
            failed.stream().limit(MAX_IN_VIEW),
            spans.stream().filter(span -> span.output().isEmpty()).limit(MAX_IN_VIEW));
    return Block.stack(
        Layout.panel(title, facts, false, over ? new Block(briefly(spans).html(), "") : Block.NONE),
        Block.stack(inView.map(span -> framed(span, false)).toList()));
  }

  private Block briefly(List<Span> spans) {
    List<Block> shown = new ArrayList<>();
    for (int size = 0; shown.size() < spans.size() && size < MAX_OF_FOLD; ) {
      Span span = spans.get(shown.size());
      Block next = RunFrame.line(span, number(span), viewer).orElseGet(() -> framed(span, false));
      size += next.html().markup().length();
      shown.add(next);
    }
    return Block.stack(
            Block.stack(shown),
            Layout.more(spans.size() - shown.size(), "… {#0} more call(s)", viewer))
        .inside(Style.INSET);
  }

  private Text number(Span run) {
    return isNumbered && run.isFor(Purpose.REQUEST) ? ShownRun.number(run) : Text.NONE;
  }

  private Block fitted(List<Block> pieces, int mostCharacters) {
    List<Block> kept = new ArrayList<>(pieces);
    long excess = pieces.stream().mapToLong(Block::size).sum() - mostCharacters;
    while (excess > 0) {
      Block gap =
          Layout.notice(viewer.say("A part of this trace is too large to show here; see its log."));
      Block largest = Collections.max(kept, Comparator.comparingInt(Block::size));
      if (largest.size() <= gap.size()) {
        break;
      }
      kept.set(kept.indexOf(largest), gap);
      excess -= largest.size() - gap.size();
    }
    return Block.stack(kept);
  }

  // Not computeIfAbsent, since drawing one thing draws others.
  private Block once(Object key, Supplier<Block> drawing) {
    Block drawn = finished.get(key);
    if (drawn == null) {
      drawn = drawing.get();
      finished.put(key, drawn);
    }
    return drawn;
  }
}
