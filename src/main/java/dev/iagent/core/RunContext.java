package dev.iagent.core;

import java.util.function.Consumer;

/** The ties of running work to its cell: who watches, who can be asked, and the stop button. */
public record RunContext(Consumer<Event> events, Person person, Cancellation cancellation) {

  public void emit(Event event) {
    events.accept(event);
  }

  public void notice(String sentence) {
    emit(new Event.Notice(sentence));
  }

  public RunContext with(Person other) {
    return new RunContext(events, other, cancellation);
  }

  /** The same context with one more listener. */
  public RunContext watchedBy(Consumer<Event> listener) {
    return new RunContext(events.andThen(listener), person, cancellation);
  }
}
