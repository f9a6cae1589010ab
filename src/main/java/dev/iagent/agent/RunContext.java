package dev.iagent.agent;

import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Lists;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What running work is given: its span, who watches, who can be asked, and the stop button.
 *
 * @param openCalls the calls from code that wait for this work, outermost first
 */
public record RunContext(
    Span span,
    Listener listener,
    Person person,
    Cancellation cancellation,
    Budget budget,
    List<String> openCalls) {

  /** The context of a cell. */
  public RunContext(Listener listener, Person person, Cancellation cancellation) {
    this(new Span(), listener, person, cancellation, new Budget(null), List.of());
  }

  public void emit(Event event) {
    listener.onEvent(span.add(event, Instant.now()));
  }

  public void notice(@Template String template, @Nullable Object... arguments) {
    notice(Text.of(template, arguments));
  }

  public void notice(Text sentence) {
    emit(new Event.Notice(sentence));
  }

  /** Starts a span inside this one, and gives its context. */
  public RunContext begin(Event.Started input) {
    // Listeners hear of spans that start at once in the order that the tree has them.
    synchronized (span.starts) {
      Span.Entry start = span.add(input, Instant.now());
      listener.onEvent(start);
      return in(start.span());
    }
  }

  /** Does some work in a span of its own, which ends however the work does. */
  public <T> T inSpan(
      Event.Started input, Function<RunContext, T> work, Function<T, Event.Ended> output) {
    RunContext inner = begin(input);
    Event.Ended end = new Event.Failed(Text.NONE);
    try {
      T result = work.apply(inner);
      end = output.apply(result);
      return result;
    } catch (IagentException e) {
      end = new Event.Failed(e.problem());
      throw e;
    } finally {
      inner.emit(end);
    }
  }

  /** The same, for all that some code asks for. */
  public <T> T asCode(Function<RunContext, T> work) {
    RunContext code = begin(new Event.RunStarted(Event.Purpose.CODE, Text.NONE));
    // The error of the user's own code may hold their data, so no span keeps it.
    Event.Ended end = new Event.Failed(Text.NONE);
    try {
      T result = work.apply(code);
      end = new Event.RunEnded("");
      return result;
    } finally {
      code.emit(end);
    }
  }

  public RunContext in(Span other) {
    return new RunContext(other, listener, person, cancellation, budget, openCalls);
  }

  public RunContext with(Budget other) {
    return new RunContext(span, listener, person, cancellation, other, openCalls);
  }

  public RunContext with(Person other) {
    return new RunContext(span, listener, other, cancellation, budget, openCalls);
  }

  /** For work that is not traced. It gets a new tree of spans, which only {@code other} sees. */
  public RunContext apart(Listener other) {
    return new RunContext(new Span(), other, person, cancellation, budget, openCalls);
  }

  /**
   * Gives a task its own budget. A task that code starts shares its caller's, or a loop would have
   * no limit.
   */
  public RunContext withOwnBudget() {
    return openCalls.isEmpty()
        ? new RunContext(span, listener, person, cancellation, budget.forTask(), openCalls)
        : this;
  }

  /** The context of a call that code makes, which can be stopped by itself. */
  public RunContext inCall(String id, Cancellation own) {
    return new RunContext(span, listener, person, own, budget, Lists.plus(openCalls, id));
  }

  public RunContext watchedBy(Listener next) {
    Listener both =
        entry -> {
          listener.onEvent(entry);
          next.onEvent(entry);
        };
    return new RunContext(span, both, person, cancellation, budget, openCalls);
  }

  /** The same, for a listener that hears only of this run and of its own requests and calls. */
  public RunContext ownEventsWatchedBy(Listener next) {
    return watchedBy(
        entry -> {
          if (entry.span().equals(span)
              || (entry.span().parent().equals(Optional.of(span))
                  && !(entry.span().input() instanceof Event.RunStarted))) {
            next.onEvent(entry);
          }
        });
  }
}
