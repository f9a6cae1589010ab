package dev.iagent.agent;

import dev.iagent.util.Cancellation;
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

  /** Makes one step of a run, in a span of its own. */
  default Reply step(int number, int most, Request request, RunContext context) {
    return context.inSpan(
        new Event.RequestStarted(number, most, 0, request),
        step -> reply(request, step::emit, step.cancellation()),
        Event.Replied::new);
  }
}
