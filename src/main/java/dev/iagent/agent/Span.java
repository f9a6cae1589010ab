package dev.iagent.agent;

import dev.iagent.util.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run, a request or a call, with all that happened inside it. A cell's spans make a tree, from
 * which its trace, totals and checks are worked out. Any thread may use it.
 *
 * <pre>
 * cell
 * └─ task                 %agent Count the lines
 *    ├─ request           step 1
 *    ├─ call              python
 *    │  └─ run → request  an llm call in that code
 *    └─ request           step 2, the answer
 * </pre>
 */
public final class Span {
  private static final AtomicLong IDS = new AtomicLong();
  private static final int MAX_PRINTED = 8_000;

  /** An event, with the span that it starts or happens in, and when. */
  public record Entry(Event event, Span span, Instant time) {}

  /** A lock apart from the span's own, which a listener takes to read it. */
  final Object starts = new Object();

  private final long id = IDS.incrementAndGet();
  private final @Nullable Span parent;
  private final @Nullable Span follows;
  private final Event.Started input;
  private final Instant start;
  private final List<Entry> entries = new ArrayList<>();
  private final StringBuilder text = new StringBuilder(0);
  private final StringBuilder thinking = new StringBuilder(0);
  private volatile @Nullable Entry end;
  private final SentRequests<Span> sentInTree;
  private SentRequests.@Nullable Sent<Span> lastSent;

  /** The root of a new tree. */
  public Span() {
    this(null, null, new Event.RunStarted(Event.Purpose.CELL, Text.NONE), Instant.now());
  }

  private Span(@Nullable Span parent, @Nullable Span follows, Event.Started input, Instant start) {
    this.parent = parent;
    this.follows = follows;
    this.input = input;
    this.start = start;
    this.sentInTree = parent == null ? new SentRequests<>() : parent.sentInTree;
  }

  /** Adds an event. One that starts a span starts it inside this one. */
  public synchronized Entry add(Event event, Instant time) {
    Entry entry = new Entry(event, this, time);
    if (event instanceof Event.Started started) {
      Span child =
          started instanceof Event.RequestStarted step
              ? request(step, time)
              : new Span(this, null, started, time);
      entry = new Entry(child.input, child, time);
    } else if (event instanceof Event.Ended) {
      end = entry;
      lastSent = null;
    }
    if (event instanceof Event.Delta delta) {
      (delta instanceof Event.ThinkingDelta ? thinking : text).append(delta.text());
      if (delta instanceof Event.CallPrinted && text.length() > MAX_PRINTED) {
        text.delete(0, text.length() - MAX_PRINTED / 2);
      }
    } else if (!(event instanceof Event.Passing)) {
      entries.add(entry);
    }
    return entry;
  }

  /**
   * A request repeats the one before it, so keeping each whole would grow with the square of the
   * steps. It arrives whole, and its span keeps the part that is new.
   */
  private Span request(Event.RequestStarted step, Instant time) {
    Request whole = step.news();
    SentRequests.Sent<Span> before =
        lastSent == null ? sentInTree.before(whole).orElse(null) : lastSent;
    int kept = before == null ? 0 : whole.messagesSharedWith(before.request());
    Request news = whole.withMessages(whole.messages().subList(kept, whole.messages().size()));
    var span =
        new Span(
            this,
            before == null ? null : before.owner(),
            new Event.RequestStarted(step.step(), step.maxSteps(), kept, news),
            time);
    lastSent = new SentRequests.Sent<>(span, whole);
    if (step.step() == 1) {
      sentInTree.add(lastSent);
    }
    return span;
  }

  /** All that a request's model was sent. */
  public Request request() {
    Deque<Message> messages = new ArrayDeque<>();
    int wanted = Integer.MAX_VALUE;
    for (Span at = this; at != null && wanted > 0; at = at.follows) {
      var step = (Event.RequestStarted) at.input;
      for (int i = Math.min(wanted - step.kept(), step.news().messages().size()) - 1; i >= 0; i--) {
        messages.addFirst(step.news().messages().get(i));
      }
      wanted = Math.min(wanted, step.kept());
    }
    return ((Event.RequestStarted) input).news().withMessages(List.copyOf(messages));
  }

  /** What a request's model was sent in its place, if a guard rail rewrote it. */
  public Optional<Request> rewritten() {
    return notes(Event.RequestRewritten.class)
        .map(Event.RequestRewritten::request)
        .reduce((earlier, later) -> later);
  }

  /** The user's last words in the first request inside this span. */
  public Optional<Message.User> asked() {
    return tree()
        .filter(span -> span.input instanceof Event.RequestStarted)
        .limit(1)
        .flatMap(first -> first.request().messages().stream())
        .flatMap(
            each ->
                each instanceof Message.User user && !user.isAside()
                    ? Stream.of(user)
                    : Stream.empty())
        .reduce((earlier, later) -> later);
  }

  public long id() {
    return id;
  }

  public Optional<Span> parent() {
    return Optional.ofNullable(parent);
  }

  /** For a request, the earlier one whose first messages it shares. */
  public Optional<Span> follows() {
    return Optional.ofNullable(follows);
  }

  public Event.Started input() {
    return input;
  }

  /** Empty until it has ended. */
  public Optional<Event> output() {
    return Optional.ofNullable(end).map(Entry::event);
  }

  public Optional<Reply> reply() {
    return output().map(last -> last instanceof Event.Replied replied ? replied.reply() : null);
  }

  public boolean hasFailed() {
    return output()
        .filter(
            last ->
                last instanceof Event.Failed
                    || (last instanceof Event.CallFinished call && !call.result().ok()))
        .isPresent();
  }

  public Instant start() {
    return start;
  }

  /** When it ended, or else now. */
  public Instant end() {
    return Optional.ofNullable(end).map(Entry::time).orElseGet(Instant::now);
  }

  public Duration took() {
    return Duration.between(start, end());
  }

  /** What a request's model has written so far, or the last that a call has printed. */
  public synchronized String text() {
    return text.toString();
  }

  public synchronized String thinking() {
    return thinking.toString();
  }

  /** Its notes, the starts of its children, and its end, in their order. */
  public synchronized List<Entry> entries() {
    return List.copyOf(entries);
  }

  public <N extends Event.Note> Stream<N> notes(Class<N> kind) {
    return entries().stream().map(Entry::event).filter(kind::isInstance).map(kind::cast);
  }

  /** Who does a run, and where. Empty if the run was refused. */
  public Optional<Event.Header> header() {
    return notes(Event.Header.class).findFirst();
  }

  public Stream<Span> children() {
    return entries().stream()
        .filter(entry -> entry.event() instanceof Event.Started)
        .map(Entry::span);
  }

  /** This span and all that are inside it. */
  public Stream<Span> tree() {
    return Stream.concat(Stream.of(this), children().flatMap(Span::tree));
  }

  /** The spans from the root down to this one. */
  public List<Span> path() {
    List<Span> path = parent == null ? new ArrayList<>() : parent.path();
    path.add(this);
    return path;
  }

  public boolean isFor(Event.Purpose purpose) {
    return input instanceof Event.RunStarted run && run.purpose() == purpose;
  }

  /** The tasks and bare requests that this is, or is inside, outermost first. */
  public List<Span> runs() {
    return path().stream()
        .filter(span -> span.isFor(Event.Purpose.TASK) || span.isFor(Event.Purpose.REQUEST))
        .toList();
  }

  /** Whether it belongs to a team's member, or to a run that a task's call has started. */
  public boolean isNested() {
    return runs().size() > 1;
  }

  /** Where a run's latest call stands in its reply; 0 if the run has gone on to a request. */
  public synchronized int placeOfLatestCall() {
    for (int i = entries.size() - 1; i >= 0; i--) {
      if (entries.get(i).event() instanceof Event.Started started) {
        return started instanceof Event.CallStarted call ? call.place() : 0;
      }
    }
    return 0;
  }
}
