package dev.iagent.agent;

import dev.iagent.util.Cancellation;
import dev.iagent.util.Stopwatch;
import java.util.function.Consumer;

/** Whatever decides the agent's next move: a hosted model, or a recording of one. */
public interface Model {
  /**
   * Replies to a request.
   *
   * @param events takes thinking, text and notices as they come
   * @throws IagentException if no reply can be had
   */
  Reply reply(Request request, Consumer<Event> events, Cancellation cancellation);

  /** Makes one step of a run: announces the request, times it, and announces the reply. */
  default Reply step(int number, int most, Request request, RunContext context) {
    context.emit(new Event.StepStarted(number, most, request));
    var stopwatch = new Stopwatch();
    Reply reply = reply(request, context::emit, context.cancellation());
    context.emit(new Event.Replied(reply, stopwatch.elapsed()));
    return reply;
  }
}
