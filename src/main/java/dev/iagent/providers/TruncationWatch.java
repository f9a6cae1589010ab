package dev.iagent.providers;

import dev.iagent.core.Event;
import dev.iagent.core.Message;
import dev.iagent.core.Part;
import dev.iagent.core.Request;
import dev.iagent.core.Texts;
import dev.iagent.core.Usage;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Notices when Ollama has read much less than it was sent, which it does without a word. */
final class TruncationWatch {
  // Text has about four characters to a token, so this leaves a wide margin.
  private static final int MOST_CHARACTERS_PER_TOKEN = 7;

  private final AtomicBoolean warned = new AtomicBoolean();

  Optional<Event> check(Request request, Usage usage) {
    long characters =
        request.system().length()
            + request.messages().stream().mapToLong(TruncationWatch::characters).sum();
    boolean truncated = usage.input() > 0 && characters > usage.input() * MOST_CHARACTERS_PER_TOKEN;
    if (!truncated || warned.getAndSet(true)) {
      return Optional.empty();
    }
    return Optional.of(
        new Event.Notice(
            "Ollama read only "
                + Texts.count(usage.input(), "token")
                + ", so it has probably dropped the start of the conversation."
                + " Start it with OLLAMA_CONTEXT_LENGTH=64000."));
  }

  private static long characters(Message message) {
    if (message instanceof Message.User user) {
      return user.prompt().length()
          + user.attachments().stream()
              .mapToLong(part -> part instanceof Part.Text text ? text.text().length() : 0)
              .sum();
    }
    if (message instanceof Message.Assistant assistant) {
      return assistant.text().length()
          + assistant.calls().stream().mapToLong(call -> call.arguments().length()).sum();
    }
    return ((Message.Result) message).result().text().length();
  }
}
