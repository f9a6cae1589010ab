package dev.iagent.rails;

import dev.iagent.core.Cancellation;
import dev.iagent.core.Event;
import dev.iagent.core.Model;
import dev.iagent.core.Reply;
import dev.iagent.core.Request;
import java.util.function.Consumer;

/** Asks once more after a reply with neither text nor a call. */
record NudgeAfterSilence(Model model) implements Model {
  private static final String NUDGE =
      "Your reply was empty. Go on with the task, or give your answer if it is done.";

  @Override
  public Reply reply(Request request, Consumer<Event> events, Cancellation cancellation) {
    Reply reply = model.reply(request, events, cancellation);
    boolean empty = reply.message().text().isBlank() && reply.message().calls().isEmpty();
    if (!empty || reply.cutShort()) { // The token limit would end a second try too.
      return reply;
    }
    events.accept(new Event.Intervened("The reply was empty, so the model was asked again."));
    return Steps.inPlaceOf(reply, model.reply(Steps.nudged(request, NUDGE), events, cancellation));
  }
}
