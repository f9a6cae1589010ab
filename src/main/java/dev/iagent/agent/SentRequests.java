package dev.iagent.agent;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the request that a new one goes on from. Code may keep several conversations going in one
 * cell, so each is known by how its last request ended.
 */
final class SentRequests<T> {
  /** A request, and what stands for it. */
  record Sent<T>(T owner, Request request) {}

  private final Map<List<Message>, Sent<T>> byEnding = new HashMap<>();
  private @Nullable Sent<T> last;

  /**
   * The earlier request that this one continues. If there is none, the latest, which may share its
   * first messages.
   */
  synchronized Optional<Sent<T>> before(Request request) {
    List<Message> messages = request.messages();
    for (int end = messages.size() - 1; end > 0; end--) {
      Sent<T> found = byEnding.remove(ending(messages.subList(0, end)));
      if (found != null) {
        return Optional.of(found);
      }
    }
    return Optional.ofNullable(last);
  }

  synchronized void add(Sent<T> sent) {
    last = sent;
    byEnding.put(ending(sent.request().messages()), sent);
  }

  // Two messages are compared, since many conversations may end in "Go on."
  private static List<Message> ending(List<Message> messages) {
    return List.copyOf(messages.subList(Math.max(0, messages.size() - 2), messages.size()));
  }
}
