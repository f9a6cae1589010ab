package dev.iagent.model.rails;

import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A guard rail: it stands between the loop and the model, and may ask the model more than once. */
interface Rail {
  Reply reply(Step step);

  default Model around(Model next) {
    return (request, events, cancellation) -> reply(new Step(request, next, events, cancellation));
  }

  /** A request on its way. {@code next} is the rails further in, and then the model. */
  record Step(Request request, Model next, Consumer<Event> events, Cancellation cancellation) {
    Reply ask() {
      return next.reply(request, events, cancellation);
    }

    /** With a word from us at the request's end. The conversation does not keep it. */
    Step nudged(String words) {
      List<Message> messages = new ArrayList<>(request.messages());
      messages.add(Message.User.aside(words));
      return new Step(request.withMessages(messages), next, events, cancellation);
    }

    /** Tells the reader how the rail has stepped in. */
    void say(@Template String sentence, Object... arguments) {
      events.accept(new Event.Intervened(Text.of(sentence, arguments)));
    }
  }
}
